import { replaceEqualDeep } from "@tanstack/react-query";
import type { BoardView } from "@/api/types";
import type { View } from "./view";

/** Takes from `known` the board and the cards that are the same, so that another filter does not redraw them. */
export function withUnchangedParts(read: BoardView, known: View | undefined): BoardView {
  if (!known) return read;
  const columns = read.columns.map((column) => ({
    ...column,
    cards: column.cards.map((card) => replaceEqualDeep(known.cardEntries.get(card.id)?.card, card)),
  }));
  return { ...read, board: replaceEqualDeep(known.board, read.board), columns };
}
