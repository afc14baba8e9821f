import { archiveCards, moveCards, restoreCards } from "./batch";
import { canEdit } from "./boards";
import { orders } from "./cache/order";
import { type Move, type ShownView, withMoves } from "./cache/pending";
import { isFiltered } from "./cache/view";
import { movesBack, type Origin, withLaneBack } from "./cache/way-back";
import { moveCard, usePendingMoves } from "./live/moves";
import { loadedViews } from "./live/views";
import type { Card } from "./types";

/** Starts some moves within a board, and keeps the way back. */
export function reversibleMove(boardId: number, moves: readonly Move[]) {
  const send = (batch: readonly Move[]) =>
    batch[0] && batch.length === 1 && !batch[0].lane ? moveCard(batch[0]) : moveCards(boardId, batch);
  const before = shownViews(boardId);
  const origins = moves.map(({ card }) => originOf(card, before));

  return {
    shownAtOnce: true,
    done: send(moves),
    reverse() {
      const columnOf = locator(boardId);
      // Of a board that is no longer on screen nothing is known, and the server decides.
      const known = loadedViews(boardId).length > 0;
      const back = movesBack(origins, (cardId, columnId) => !known || columnOf(cardId) === columnId);
      return send(
        back.map((move) =>
          withLaneBack(
            move,
            moves.find(({ card }) => card === move.card),
          ),
        ),
      );
    },
    obstacle() {
      const columnOf = locator(boardId);
      const strayed = moves.find(({ card, columnId }) => {
        const now = columnOf(card.id);
        return now !== undefined && now !== columnId;
      });
      if (strayed) return `#${strayed.card.number} has been moved or archived since.`;
      const returning = origins.filter((origin, index) => origin.columnId !== moves[index]?.columnId);
      return obstacleToArrival(
        boardId,
        returning.map((origin) => origin.columnId),
      );
    },
  };
}

export function reversibleArchive(boardId: number, cards: readonly Card[]) {
  return {
    shownAtOnce: false,
    done: archiveCards(boardId, cards),
    reverse: () => restoreCards(boardId, cards),
    obstacle() {
      const columnOf = locator(boardId);
      const gone = cards.filter((card) => !columnOf(card.id));
      return obstacleToArrival(
        boardId,
        gone.map((card) => card.column_id),
      );
    },
  };
}

const pendingMoves = (boardId: number) =>
  usePendingMoves.getState().moves.filter(({ card }) => card.board_id === boardId);
const shownViews = (boardId: number) => loadedViews(boardId).map((view) => withMoves(view, pendingMoves(boardId)));

/** Reads the neighbours from the longest list that shows the card, since that one hides the fewest. */
function originOf(card: Card, views: readonly ShownView[]): Origin {
  const showing = views.flatMap(({ spec, lists }) =>
    [...lists]
      .filter(([, { cards }]) => cards.some(({ id }) => id === card.id))
      .map(([columnId, { cards }]) => ({
        columnId,
        order: ((spec.sort ?? "manual") === "manual" ? cards : cards.toSorted(orders.manual)).map(({ id }) => id),
      })),
  );
  const [longest] = showing.sort((a, b) => b.order.length - a.order.length);
  return { card, columnId: card.column_id, order: [card.id], ...longest };
}

/** Finds a card's column: null if it has left the board, and undefined if no view on screen can say. */
function locator(boardId: number) {
  const views = loadedViews(boardId);
  const headedFor = new Map(pendingMoves(boardId).map(({ card, columnId }) => [card.id, columnId]));
  return (cardId: number): number | null | undefined => {
    const [newest] = views.flatMap((view) => view.sightings.get(cardId)?.card ?? []).sort((a, b) => b.rev - a.rev);
    const gone = views.some((view) => !isFiltered(view.spec) && view.sightings.get(cardId)?.card === null);
    return headedFor.get(cardId) ?? newest?.column_id ?? (gone ? null : undefined);
  };
}

/** Why the board would not take a card into each of these columns, if that can be told from here. */
function obstacleToArrival(boardId: number, columnIds: readonly number[]): string | undefined {
  const views = shownViews(boardId);
  const board = views[0]?.board;
  if (!board) return undefined;
  if (!canEdit(board)) return "You can no longer change this board.";

  const counts = views.find((view) => !view.spec.lane)?.totals;
  for (const [columnId, arrivals] of Map.groupBy(columnIds, (id) => id)) {
    const column = board.columns.find(({ id }) => id === columnId);
    if (!column) return "The old column is no longer on the board.";
    const limit = column.wip_mode === "hard" ? column.wip_limit : null;
    if (limit !== null && (counts?.[columnId] ?? 0) + arrivals.length > limit) return `${column.name} is full.`;
  }
  return undefined;
}
