import { api } from "./client";
import { unwrap } from "./problem";

const collections = { card: "cards", note: "notes", canvas: "canvases" } as const;

interface Subject {
  kind: keyof typeof collections;
  id: number;
  version: number;
}

/** The saved versions of a card's text, a note or a canvas, newest first. */
export const revisionsOf = ({ kind, id, version }: Subject) => ({
  key: ["revisions", kind, id],
  current: version,
  list: (cursor?: string) =>
    unwrap(api.GET(`/api/v1/${collections[kind]}/{id}/revisions`, { params: { path: { id }, query: { cursor } } })),
  read: (version: number) =>
    unwrap(api.GET(`/api/v1/${collections[kind]}/{id}/revisions/{version}`, { params: { path: { id, version } } })),
});
