import { flushSync } from "react-dom";
import { changeFor } from "@/api/cache/lanes";
import type { Move } from "@/api/cache/pending";
import { reversibleMove } from "@/api/reversible";
import type { Anchor, Board, Card } from "@/api/types";
import { formatCount } from "@/ui/display/format";
import { attemptUndoable } from "@/ui/overlays/undo";
import { type DrawnList, drawnLists, indexIn } from "./drawn-lists";

/** Cards that go to one place, in this order. */
export interface Group extends Omit<Move, "card"> {
  cards: readonly Card[];
}

/** Moves groups of cards, as one step. A drag, a key and the menu all end here, and are announced alike. */
export function moveTo(board: Board, groups: readonly Group[], lane?: string) {
  const moves = groups.flatMap((group) => movesOf(board, group));
  const [first] = moves;
  const column = board.columns.find(({ id }) => id === first?.columnId);
  if (!first || !column) return;

  const arrival = () => {
    const lists = drawnLists().filter((list) => list.columnId === column.id && indexIn(list, first.card.id) >= 0);
    return lists.find((list) => list.lane === lane) ?? lists[0];
  };
  const together = groups.length === 1;
  const staying = moves.every(({ card }) => card.column_id === column.id);
  const way = groups[0]?.lane ? "to another lane of" : staying ? "within" : "to";
  attemptUndoable({
    cards: moves.map(({ card }) => card),
    verb: "moved",
    where: together ? `${way} ${column.name}` : "within their columns",
    // Drawn at once, so that the new position can be read, and the next key starts from it.
    start: () => flushSync(() => reversibleMove(board.id, moves)),
    detail: () => (together ? describePlace(arrival(), first.card, first.anchor) : undefined),
  });
}

function movesOf(board: Board, { cards, columnId, anchor, lane }: Group): Move[] {
  return cards.map((card, index) => ({
    card,
    columnId,
    lane: changeFor(card, lane, board),
    anchor: index === 0 ? clearOf(cards, anchor) : { after_id: cards[index - 1]?.id },
  }));
}

/** The cards of a list that stay where they are. */
export function othersIn(list: Pick<DrawnList, "cards">, moving: readonly Card[]): Card[] {
  const ids = new Set(moving.map(({ id }) => id));
  return list.cards.filter(({ id }) => !ids.has(id));
}

/** Before the card at `index`, or at the end. */
export const anchorAt = (cards: readonly Card[], index: number): Anchor => ({ before_id: cards[index]?.id });

/** A card that is moving too cannot be the neighbour, so the nearest one that stays stands in for it. */
function clearOf(moving: readonly Card[], anchor: Anchor): Anchor {
  const neighbour = anchor.before_id ?? anchor.after_id;
  const list = moving.some(({ id }) => id === neighbour) && drawnLists().find((list) => indexIn(list, neighbour) >= 0);
  if (!list) return anchor;
  const [below] = othersIn({ cards: list.cards.slice(indexIn(list, neighbour)) }, moving);
  const above = othersIn(list, moving).at(-1);
  // With none below, the end of the loaded part is meant, which may be far from the column's.
  return below ? { before_id: below.id } : above ? { after_id: above.id } : anchorAt(list.cards, 0);
}

function describePlace(list: DrawnList | undefined, card: Card, { before_id, after_id }: Anchor) {
  if (!list) return undefined;
  const index = indexIn(list, card.id);
  // Past the loaded part of a column, the position is not known.
  if (list.more && !before_id && !after_id) return undefined;
  const position = `Position ${formatCount(index + 1)}`;
  return Number.isFinite(list.count) ? `${position} of ${formatCount(list.count)}` : position;
}
