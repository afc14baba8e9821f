import type { Anchor, Card } from "@/api/types";
import { recount } from "./fold";
import { orderOf, type View } from "./view";

/** A move of ours that the server has not answered yet. */
export interface Move {
  readonly card: Card;
  readonly columnId: number;
  readonly anchor: Anchor;
}

/** What the screen draws. */
export type ShownView = Pick<View, "spec" | "board" | "lists" | "counts">;

/**
 * The server's state plus our pending moves. The moves are never written into the view,
 * so taking one back cannot erase anyone's change, and no one's change can undo one.
 */
export function withMoves(view: View, moves: readonly Move[]): ShownView {
  const lists = new Map(view.lists);
  const moved = new Map<number, Card>();
  let byColumn = view.counts.byColumn;

  for (const move of moves) {
    const { id } = move.card;
    const held = moved.get(id) ?? view.sightings.get(id)?.card;
    const from = held === null ? undefined : (held ?? move.card).column_id;
    const card = { ...(held ?? move.card), column_id: move.columnId };
    moved.set(id, card);
    byColumn = recount(byColumn, from, move.columnId);

    for (const [columnId, list] of lists) {
      if (columnId !== from && columnId !== move.columnId) continue;
      const cards = list.cards.filter((other) => other.id !== id);
      if (columnId === move.columnId) cards.splice(placeOf(view, cards, card, move.anchor), 0, card);
      lists.set(columnId, { ...list, cards });
    }
  }
  return { spec: view.spec, board: view.board, lists, counts: { ...view.counts, byColumn } };
}

function placeOf({ spec }: View, cards: readonly Card[], card: Card, { before_id, after_id }: Anchor): number {
  const byHand = (spec.sort ?? "manual") === "manual";
  const index = cards.findIndex((other) =>
    byHand ? other.id === (before_id ?? after_id) : orderOf(spec)(card, other) < 0,
  );
  if (index < 0) return cards.length;
  return byHand && before_id === undefined ? index + 1 : index;
}
