import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { cacheReply } from "@/api/live/replies";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Card, CardLink } from "@/api/types";

export type LinkKind = CardLink["kind"];

/** In the order that a card lists them. */
export const linkNames: Record<LinkKind, string> = {
  blocked_by: "Blocked by",
  blocks: "Blocks",
  related: "Related to",
  duplicate_of: "Duplicate of",
  duplicated_by: "Duplicated by",
};

/** Such a link belongs to the other card, and takes the right to edit that one. */
export const isReversed = (kind: LinkKind) => kind === "blocks" || kind === "duplicated_by";

export const linksQuery = ({ id, board_id }: Card) =>
  queryOptions({
    queryKey: [...keys.cardsOf(board_id), "links", id],
    queryFn: async ({ signal }) => (await unwrap(api.GET("/api/v1/cards/{id}/links", { ...byId(id), signal }))).links,
  });

export async function setLink(card: Card, kind: LinkKind, otherId: number, linked: boolean) {
  const [id, other_id] = isReversed(kind) ? [otherId, card.id] : [card.id, otherId];
  cacheReply(await unwrap(send(kind, id, other_id, linked)));
  await refresh(linksQuery(card).queryKey);
}

function send(kind: LinkKind, id: number, other_id: number, linked: boolean) {
  if (kind === "blocked_by" || kind === "blocks") {
    const path = "/api/v1/cards/{id}/blockers/{blocker_id}";
    const request = { params: { path: { id, blocker_id: other_id } } };
    return linked ? api.PUT(path, request) : api.DELETE(path, request);
  }
  const path = `/api/v1/cards/{id}/${kind === "related" ? kind : "duplicate-of"}/{other_id}` as const;
  const request = { params: { path: { id, other_id } } };
  return linked ? api.PUT(path, request) : api.DELETE(path, request);
}
