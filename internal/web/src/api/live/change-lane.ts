import type { LaneChange } from "@/api/cache/lanes";
import type { Move } from "@/api/cache/pending";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";

/** Swaps the label, assignee or parent of each card that changes lanes. Its other labels and assignees stay. */
export async function changeLanes(boardId: number, moves: readonly Move[], signal: AbortSignal): Promise<void> {
  for (const alike of Map.groupBy(moves, ({ lane }) => JSON.stringify(lane)).values()) {
    const change = alike[0]?.lane;
    const card_ids = alike.map(({ card }) => card.id);
    if (change?.kind === "parent") {
      const body = { parent_id: change.to };
      for (const id of card_ids) await unwrap(api.PATCH("/api/v1/cards/{id}", { ...byId(id), body, signal }));
    } else if (change) {
      const body = { card_ids, ...tagsFor(change) };
      await unwrap(api.POST("/api/v1/boards/{id}/batch/tag", { ...byId(boardId), body, signal }));
    }
  }
}

function tagsFor({ kind, from, to }: LaneChange) {
  const [remove, add] = [from, to].map((id) => (id === null ? [] : [id]));
  return kind === "label"
    ? { remove_label_ids: remove, add_label_ids: add }
    : { remove_assignee_ids: remove, add_assignee_ids: add };
}
