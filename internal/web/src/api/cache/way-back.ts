import type { Anchor, Card } from "@/api/types";
import { changeBack, withLaneChange } from "./lanes";
import { changesPlace, type Move } from "./pending";

/** Where a card was before a move. */
export interface Origin {
  readonly card: Card;
  readonly columnId: number;
  /** The ids that were known in that column, in the manual order. */
  readonly order: readonly number[];
}

/** The moves that put each card back beside the nearest of its old neighbours that is still in the column. */
export function movesBack(origins: readonly Origin[], isIn: (cardId: number, columnId: number) => boolean): Move[] {
  const away = new Set(origins.map(({ card }) => card.id));
  const back = new Set<number>();
  return origins
    .map((origin) => ({ ...origin, index: origin.order.indexOf(origin.card.id) }))
    .sort((a, b) => a.index - b.index)
    .map(({ card, columnId, order, index }) => {
      const present = (id: number) => back.has(id) || (!away.has(id) && isIn(id, columnId));
      const above = order.slice(0, index).findLast(present);
      const anchor: Anchor = above ? { after_id: above } : { before_id: order.slice(index + 1).find(present) };
      back.add(card.id);
      return { card, columnId, anchor };
    });
}

/** Makes a move back undo the change of swimlane that the move there had, if any. */
export function withLaneBack(back: Move, there: Move | undefined): Move {
  if (!there?.lane) return back;
  const card = { ...withLaneChange(there.card, there.lane), column_id: there.columnId };
  return { ...back, card, anchor: changesPlace(there) ? back.anchor : {}, lane: changeBack(there.card, there.lane) };
}
