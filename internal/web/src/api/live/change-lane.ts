import type { LaneChange } from "@/api/cache/lanes";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Card } from "@/api/types";

/** Swaps a card's label, assignee or parent in one write. Its other labels and assignees stay. */
export async function changeLane(card: Card, { kind, from, to }: LaneChange, signal?: AbortSignal): Promise<Card> {
  if (kind === "parent") {
    return unwrap(api.PATCH("/api/v1/cards/{id}", { ...byId(card.id), body: { parent_id: to }, signal }));
  }
  const [remove, add] = [from, to].map((id) => (id === null ? [] : [id]));
  const tags =
    kind === "label"
      ? { remove_label_ids: remove, add_label_ids: add }
      : { remove_assignee_ids: remove, add_assignee_ids: add };
  const body = { card_ids: [card.id], ...tags };
  const { cards } = await unwrap(api.POST("/api/v1/boards/{id}/batch/tag", { ...byId(card.board_id), body, signal }));
  return cards[0] ?? card;
}
