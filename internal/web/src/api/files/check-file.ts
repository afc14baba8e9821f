import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";

export class NoRoom extends Error {}

function formatLimit(bytes: number): string {
  const [amount, unit] = bytes < 2 ** 30 ? [bytes / 2 ** 20, "MiB"] : [bytes / 2 ** 30, "GiB"];
  return `${amount.toLocaleString(undefined, { maximumFractionDigits: 2 })} ${unit}`;
}

/**
 * Throws if the server would refuse a file. It has to be asked first: a browser that is answered while it is still
 * sending reports a broken connection, and not the reason.
 */
export async function checkFile(file: File, boardId: number, signal: AbortSignal): Promise<void> {
  await file
    .slice(0, 1)
    .arrayBuffer()
    .catch(() => Promise.reject(new Error("It could not be opened. Choose a file, not a folder.")));
  if (file.size === 0) throw new Error("It is empty.");

  const { used, quota, max_upload } = await unwrap(
    api.GET("/api/v1/boards/{id}/storage", { ...byId(boardId), signal }),
  );
  if (file.size > max_upload) throw new Error(`It is too large. A file can have up to ${formatLimit(max_upload)}.`);
  if (used + file.size > quota)
    throw new NoRoom(`There is no room for it. A board's files can have ${formatLimit(quota)} in all.`);
}
