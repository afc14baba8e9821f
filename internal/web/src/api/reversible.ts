import { archiveCards, moveCards, postMoves, postRestore } from "./batch";
import type { Move } from "./cache/pending";
import { archiveColumn, moveColumn, restoreColumn } from "./columns";
import { moveCard, recheck } from "./live/moves";
import { enqueueWrite } from "./live/queue";
import { useUnconfirmed } from "./outcome";
import type { Anchor, Body, Card, Column } from "./types";

// Each of these starts a write in the board's queue, and gives the way to undo it. The undo joins the same
// queue the moment it is asked for, so steps and their undos reach the server in that order.

/** The server answers a move with its reverse, since only it knows the cards that are filtered out or not loaded. */
export function reversibleMove(boardId: number, moves: readonly Move[]) {
  const [only] = moves;
  const done =
    only && moves.length === 1 && !only.lane
      ? moveCard(only).then(reverseOf)
      : moveCards(boardId, moves).then(({ undo }) => undo?.moves ?? []);
  return { shownAtOnce: useUnconfirmed.getState() === 0, done, reverse: () => revertMoves(boardId, done) };
}

/** Takes a card to another board, and resolves once it is there. Undoing brings back what it had to leave behind. */
export async function reversibleTransfer(card: Card, columnId: number) {
  const moved = await moveCard({ card, columnId, anchor: {} });
  const done = Promise.resolve(reverseOf(moved));
  return { moved, shownAtOnce: false, done, reverse: () => revertMoves(card.board_id, done) };
}

type Reverse = Body<"/api/v1/boards/{id}/batch/move", "post">["moves"];

const reverseOf = ({ id, undo }: Awaited<ReturnType<typeof moveCard>>): Reverse =>
  undo ? [{ card_id: id, ...undo }] : [];

async function revertMoves(boardId: number, reverse: Promise<Reverse>) {
  const { cards } = await enqueueWrite(boardId, async () => postMoves(boardId, { moves: await reverse }));
  // Only a read can bring a card back into a filtered view or a lane.
  await recheck(
    boardId,
    cards.map(({ id }) => id),
  );
}

export function reversibleArchive(boardId: number, cards: readonly Card[]) {
  const done = archiveCards(boardId, cards);
  const reverse = () => enqueueWrite(boardId, () => done.then(() => postRestore(boardId, cards)));
  return { shownAtOnce: false, done, reverse };
}

export function reversibleColumnArchive(column: Column) {
  return { shownAtOnce: false, done: archiveColumn(column), reverse: () => restoreColumn(column) };
}

export function reversibleColumnMove(column: Column, anchor: Anchor) {
  const done = moveColumn(column, async () => ({ ...anchor, undoable: true }));
  // A column put beside itself stays where it is.
  const reverseMove = async () => (await done).undo ?? { after_id: column.id };
  return { shownAtOnce: false, done, reverse: () => moveColumn(column, reverseMove) };
}
