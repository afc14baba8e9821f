import { queryOptions } from "@tanstack/react-query";
import { locate } from "./card-lookup";
import { api, byId } from "./client";
import { cacheDocument } from "./live/documents";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Card, LocatedCard, Note, NoteSummary } from "./types";

const mostMatches = 50;

export const noteListQuery = (boardId: number) =>
  queryOptions({
    queryKey: keys.documents(boardId, "note"),
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/notes", byId(boardId)))).notes,
  });

export const noteQuery = (boardId: number, id: number) =>
  queryOptions({
    queryKey: keys.document(boardId, "note", id),
    queryFn: () => unwrap(api.GET("/api/v1/notes/{id}", byId(id))),
  });

const written = async (request: Parameters<typeof unwrap<Note>>[0]) => cacheDocument("note", await unwrap(request));

export const createNote = (id: number, title: string) =>
  written(api.POST("/api/v1/boards/{id}/notes", { ...byId(id), body: { title } }));

export const saveNote = (id: number, body: Body<"/api/v1/notes/{id}", "put">, key?: string) =>
  written(api.PUT("/api/v1/notes/{id}", { ...byId(id), body, headers: { "Idempotency-Key": key } }));

export const archiveNote = ({ id }: NoteSummary) => written(api.POST("/api/v1/notes/{id}/archive", byId(id)));

export const restoreNote = ({ id }: NoteSummary) => written(api.POST("/api/v1/notes/{id}/restore", byId(id)));

export async function deleteNote({ id, board_id }: NoteSummary): Promise<void> {
  await unwrap(api.DELETE("/api/v1/notes/{id}", byId(id)));
  await refresh(keys.documents(board_id, "note"));
}

/** Searches one board, since matches on the others could crowd its cards out of a search of them all. */
export async function searchBoard(id: number, q: string, signal: AbortSignal): Promise<LocatedCard[]> {
  const request = { params: { path: { id }, query: { q, count_up_to: 1 } }, signal };
  const { board, columns } = await unwrap(api.GET("/api/v1/boards/{id}/view", request));
  const found = board.columns.flatMap((column) =>
    (columns.find(({ id }) => id === column.id)?.cards ?? []).map((card) => locate(card, board, column)),
  );
  const isNamed = ({ number, key }: Card) => Number(String(number) === q.replace("#", "") || key === q.toUpperCase());
  return found.sort((a, b) => isNamed(b) - isNamed(a) || b.id - a.id).slice(0, mostMatches);
}

export function setNoteLink(id: number, card: Pick<Card, "id">, linked: boolean) {
  const request = { params: { path: { id, card_id: card.id } } };
  const path = "/api/v1/notes/{id}/cards/{card_id}";
  return written(linked ? api.PUT(path, request) : api.DELETE(path, request));
}
