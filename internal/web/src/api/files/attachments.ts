import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { hasStatus, unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";

/** The card or note that files are attached to. `name` is what people call it, such as "WEB-12". */
export interface FileOwner {
  kind: "card" | "note";
  id: number;
  boardId: number;
  name: string;
}

/** Beneath the owner's key, so that a frame which names the owner refreshes its files. */
const keyOf = ({ kind, id, boardId }: FileOwner) => [
  ...(kind === "card" ? keys.card(id) : keys.document(boardId, kind, id)),
  "files",
];

export const refreshFiles = (owner: FileOwner) => refresh(keyOf(owner));

export const attachmentsQuery = (owner: FileOwner) =>
  queryOptions({
    queryKey: keyOf(owner),
    queryFn: async () => (await unwrap(api.GET(`/api/v1/${owner.kind}s/{id}/attachments`, byId(owner.id)))).attachments,
  });

/** A file that the owner's text mentions and its list lacks. Null if it was removed, or is on a board that we cannot see. */
export const mentionedFileQuery = (owner: FileOwner, id: number) => ({
  queryKey: [...keyOf(owner), id],
  queryFn: () =>
    unwrap(api.GET("/api/v1/attachments/{id}", byId(id))).catch((error: unknown) => {
      if (hasStatus(error, 404) || hasStatus(error, 422)) return null;
      throw error;
    }),
});

/** The writes to an owner's files. Each ends when the screen shows it. */
export function fileWrites(owner: FileOwner) {
  async function shown(write: Promise<unknown>) {
    await write;
    await refreshFiles(owner);
  }
  return {
    rename: (id: number, name: string) =>
      shown(unwrap(api.PATCH("/api/v1/attachments/{id}", { ...byId(id), body: { name } }))),
    remove: (id: number) => shown(unwrap(api.DELETE("/api/v1/attachments/{id}", byId(id)))),
    restore: (id: number) => shown(unwrap(api.POST("/api/v1/attachments/{id}/restore", byId(id)))),
    setCover: (attachment_id: number) =>
      shown(unwrap(api.PUT("/api/v1/cards/{id}/cover", { ...byId(owner.id), body: { attachment_id } }))),
    removeCover: () => shown(unwrap(api.DELETE("/api/v1/cards/{id}/cover", byId(owner.id)))),
  };
}
