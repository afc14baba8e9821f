import { keys, queryClient, refresh } from "@/api/query-client";
import type { ChangedFrame } from "@/api/socket/frames";
import type { Canvas, DocumentKind, Note } from "@/api/types";

/** Reads again the notes and canvases that a frame names. */
export function refreshDocuments({ board_id, note_ids = [], canvas_ids = [] }: ChangedFrame) {
  for (const [kind, ids] of [
    ["note", note_ids],
    ["canvas", canvas_ids],
  ] as const) {
    if (ids.length > 0) void refresh(keys.documents(board_id, kind));
    for (const id of ids) void refresh(keys.document(board_id, kind, id));
  }
}

/** Puts a note or canvas that a write answered with on screen, unless a later version is there already. */
export function cacheDocument<Document extends Note | Canvas>(kind: DocumentKind, document: Document): Document {
  const { board_id, id, version } = document;
  queryClient.setQueryData<Note | Canvas>(keys.document(board_id, kind, id), (cached) =>
    cached && cached.version > version ? cached : document,
  );
  void refresh(keys.documents(board_id, kind));
  return document;
}
