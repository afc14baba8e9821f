import { hashKey, replaceEqualDeep } from "@tanstack/react-query";
import type { Board, BoardView, Card, ViewSpec } from "@/api/types";
import { type View, viewOf } from "./view";

/** Takes from `known` the board and the cards that are the same, so that another filter does not redraw them. */
export function viewSharing(read: BoardView, spec: ViewSpec, known: View | undefined): View {
  if (!known) return viewOf(read, spec);
  const columns = read.columns.map((column) => ({
    ...column,
    cards: column.cards.map((card) => shared(known.cardEntries.get(card.id)?.card, card)),
  }));
  const cards = columns.flatMap((column) => column.cards);
  const same = fingerprintOf(known.board) === fingerprintOf(read.board);
  return {
    ...viewOf({ ...read, columns }, spec),
    board: same ? known.board : replaceEqualDeep(known.board, read.board),
    // A card that is kept is still known as of this read.
    cardEntries: new Map(cards.map((card) => [card.id, { rev: read.rev, source: "read", card }])),
  };
}

/** A card's `rev` says when it was read, so it differs after any change to the board. */
const shared = (known: Card | null | undefined, read: Card) =>
  known && replaceEqualDeep(known, { ...read, rev: known.rev }) === known ? known : read;

/** Leaves out the revision and the counts, which every move changes. A view keeps its own of both. */
const fingerprintOf = (board: Board) =>
  hashKey([{ ...board, rev: 0, columns: board.columns.map((column) => ({ ...column, count: 0 })) }]);
