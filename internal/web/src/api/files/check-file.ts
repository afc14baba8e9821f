import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";

const inMebibytes = (bytes: number) =>
  `${(bytes / 2 ** 20).toLocaleString(undefined, { maximumFractionDigits: 2 })} MiB`;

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
  if (file.size > max_upload) throw new Error(`It is too large. A file can have up to ${inMebibytes(max_upload)}.`);
  if (used + file.size > quota)
    throw new Error(`There is no room for it. A board's files can have ${inMebibytes(quota)} in all.`);
}
