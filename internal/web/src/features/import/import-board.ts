import { api, sentOnce } from "@/api/client";
import { newIdempotencyKey } from "@/api/idempotent";
import { untilAnswered } from "@/api/outcome";
import { ApiError, unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { ImportEvent, ImportPreview, ImportProgress, ImportReport } from "@/api/types";
import { type Choices, isArchive, toQuery } from "./choices";

// OpenAPI types raw bytes as a string. The file goes in its place, unread.
const sending = (file: File) => ({
  ...sentOnce,
  headers: { "Content-Type": isArchive(file) ? "application/zip" : "application/octet-stream" },
  body: file.name,
  bodySerializer: () => file,
});

export interface Upload {
  file: File;
  /** The board that the file is a newer export of. Without one, a board is made. */
  boardId?: number;
}

export function previewImport(
  { file, boardId }: Upload,
  choices: Choices,
  signal: AbortSignal,
): Promise<ImportPreview> {
  const [query, request] = [toQuery(choices), { signal, ...sending(file) }];
  return unwrap(
    boardId
      ? api.POST("/api/v1/boards/{id}/imports/preview", { params: { path: { id: boardId }, query }, ...request })
      : api.POST("/api/v1/imports/preview", { params: { query }, ...request }),
  );
}

interface Watch {
  signal: AbortSignal;
  onProgress(progress: ImportProgress): void;
}

export async function importBoard(
  { file, boardId }: Upload,
  choices: Choices,
  { signal, onProgress }: Watch,
): Promise<ImportReport> {
  const query = toQuery(choices);
  const header = { "Idempotency-Key": newIdempotencyKey() };
  let attempts = 0;
  // The outcome is the stream's last line, so the whole of it is one attempt.
  const report = await untilAnswered(async () => {
    attempts++;
    const request = { parseAs: "stream", signal, ...sending(file) } as const;
    // An update takes no key, since a repeat only does what is left.
    const stream = await unwrap(
      boardId
        ? api.POST("/api/v1/boards/{id}/imports/stream", { params: { path: { id: boardId }, query }, ...request })
        : api.POST("/api/v1/imports/stream", { params: { header, query }, ...request }),
    );
    for await (const { progress, report, problem } of eventsIn(stream)) {
      if (progress) onProgress(progress);
      if (problem) throw new ApiError(problem.status, problem);
      if (report) return report;
    }
    throw new ApiError(0);
  }, signal);
  await refresh(keys.mine);
  return boardId && attempts > 1 ? { ...report, warnings: [resumed, ...report.warnings] } : report;
}

const resumed =
  "The connection broke, and the update was sent again. Cards that it had finished by then count here as unchanged.";

/** Ends early if the connection breaks. */
async function* eventsIn(stream: Response["body"]): AsyncGenerator<ImportEvent> {
  const reader = stream?.pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (;;) {
    const chunk = await reader?.read().catch(() => undefined);
    if (!chunk || chunk.done) return;
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) yield JSON.parse(line);
  }
}
