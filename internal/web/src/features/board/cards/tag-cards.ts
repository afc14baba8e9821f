import { tagCards } from "@/api/batch";
import type { Board, Card } from "@/api/types";
import { focusedCard, followToLane, stopFollowing } from "@/features/board/keyboard/cursor";

/** Puts a label or an assignee on cards, or takes it off. If that changes the focused card's lane, the focus goes too. */
export async function tagAndFollow(
  board: Board,
  cards: readonly Card[],
  field: "label_ids" | "assignee_ids",
  id: number,
  on: boolean,
): Promise<void> {
  const held = focusedCard();
  if (held && cards.some((card) => card.id === held.id)) {
    const others = held[field].filter((other) => other !== id);
    followToLane({ ...held, [field]: on ? [...others, id] : others }, board);
  }
  try {
    await tagCards(board.id, cards, { [`${on ? "add" : "remove"}_${field}`]: [id] });
  } catch (error) {
    stopFollowing();
    throw error;
  }
}
