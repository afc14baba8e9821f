import type { Anchor, Card } from "@/api/types";
import { recount } from "./fold";
import { isInLane, type LaneChange, withLaneChange } from "./lanes";
import { hasFilters, orderOf, type View } from "./view";

/** A move of ours that the server has not answered yet. */
export interface Move {
  readonly card: Card;
  readonly columnId: number;
  readonly anchor: Anchor;
  readonly lane?: LaneChange;
}

/** A card that goes to another swimlane of its column, with no neighbour named, keeps its position. */
export const changesPlace = ({ card, columnId, anchor, lane }: Move) =>
  !lane || columnId !== card.column_id || Boolean(anchor.before_id ?? anchor.after_id);

/** What the screen draws. */
export type ShownView = Pick<View, "spec" | "board" | "lists" | "counts" | "totals">;

/**
 * The server's state plus our pending moves. The moves are never written into the view,
 * so taking one back cannot erase anyone's change, and no one's change can undo one.
 */
export function withMoves(view: View, moves: readonly Move[]): ShownView {
  const lists = new Map(view.lists);
  const moved = new Map<number, Card | null>();
  let byColumn = view.counts.byColumn;

  for (const move of moves) {
    const { id } = move.card;
    const known = moved.has(id) ? moved.get(id) : view.cardEntries.get(id)?.card;
    // A card that the view has never seen may be in it all the same, past the loaded part.
    const cached = known === undefined && isInLane(move.card, view) ? move.card : known;
    const card = { ...withLaneChange(cached ?? move.card, move.lane, view.board), column_id: move.columnId };
    const [from, to] = [cached?.column_id, isInLane(card, view) ? move.columnId : undefined];
    moved.set(id, to === undefined ? null : card);
    byColumn = recount(byColumn, from, to);

    for (const [columnId, list] of lists) {
      if (columnId !== from && columnId !== to) continue;
      const cards = list.cards.filter((other) => other.id !== id);
      if (columnId === to) cards.splice(placeOf(view, cards, card, move), 0, card);
      lists.set(columnId, { ...list, cards });
    }
  }
  const totals = hasFilters(view.spec) ? view.totals : byColumn;
  return { spec: view.spec, board: view.board, lists, counts: { ...view.counts, byColumn }, totals };
}

/** The server will count a move to another column as the card's latest change. */
const afterEveryChange = "9999-12-31T00:00:00Z";

function placeOf(view: View, cards: readonly Card[], card: Card, move: Move): number {
  const { before_id, after_id } = move.anchor;
  const byHand = (view.spec.sort ?? "manual") === "manual" && changesPlace(move);
  const sorted = move.columnId === move.card.column_id ? card : { ...card, updated_at: afterEveryChange };
  const order = orderOf(view);
  const index = cards.findIndex((other) => (byHand ? other.id === (before_id ?? after_id) : order(sorted, other) < 0));
  if (index < 0) return cards.length;
  return byHand && before_id === undefined ? index + 1 : index;
}
