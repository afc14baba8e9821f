import { flushSync } from "react-dom";
import { changeFor } from "@/api/cache/lanes";
import type { Move } from "@/api/cache/pending";
import { reversibleMove } from "@/api/reversible";
import type { Anchor, Board, Card } from "@/api/types";
import { formatCount } from "@/ui/display/format";
import { attemptUndoable } from "@/ui/overlays/undo";
import { type DrawnList, drawnLists, indexIn } from "./drawn-lists";

export type Destination = Omit<Move, "card">;

/** Moves cards to one place, in this order. A drag, a key and the menu all end here, and are announced alike. */
export function moveTo(board: Board, cards: readonly Card[], destination: Destination, lane?: string) {
  const [first] = cards;
  const column = board.columns.find(({ id }) => id === destination.columnId);
  if (!first || !column) return;

  const arrival = () => {
    const lists = drawnLists().filter((list) => list.columnId === column.id);
    return (
      lists.find((list) => list.lane === lane && indexIn(list, first.id) >= 0) ??
      lists.find((list) => indexIn(list, first.id) >= 0)
    );
  };
  const anchor = clearOf(cards, destination.anchor);
  const moves = cards.map((card, index) => ({
    ...destination,
    card,
    lane: changeFor(card, destination.lane),
    anchor: index === 0 ? anchor : { after_id: cards[index - 1]?.id },
  }));

  const staying = cards.every((card) => card.column_id === column.id);
  attemptUndoable({
    cards,
    verb: "moved",
    where: `${destination.lane ? "to another lane of" : staying ? "within" : "to"} ${column.name}`,
    // Drawn at once, so that the new position can be read, and the next key starts from it.
    start: () => flushSync(() => reversibleMove(board.id, moves)),
    detail: () => describePlace(arrival(), first, anchor),
  });
}

/** The cards of a list that stay where they are. */
export function othersIn(list: Pick<DrawnList, "cards">, moving: readonly Card[]): Card[] {
  const ids = new Set(moving.map(({ id }) => id));
  return list.cards.filter(({ id }) => !ids.has(id));
}

/** Before the card at `index`, or at the end. */
export const anchorAt = (cards: readonly Card[], index: number): Anchor => ({ before_id: cards[index]?.id });

/** A card that is moving too cannot be the neighbour, so the next one that stays stands in for it. */
function clearOf(moving: readonly Card[], anchor: Anchor): Anchor {
  const neighbour = anchor.before_id ?? anchor.after_id;
  const list = moving.some(({ id }) => id === neighbour) && drawnLists().find((list) => indexIn(list, neighbour) >= 0);
  return list ? anchorAt(othersIn({ cards: list.cards.slice(indexIn(list, neighbour)) }, moving), 0) : anchor;
}

function describePlace(list: DrawnList | undefined, card: Card, { before_id, after_id }: Anchor) {
  if (!list) return undefined;
  const index = indexIn(list, card.id);
  // Past the loaded part of a column, the position is not known.
  if (list.more && !before_id && !after_id) return undefined;
  return `Position ${formatCount(index + 1)} of ${formatCount(list.count)}`;
}
