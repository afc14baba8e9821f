import { create } from "zustand";
import type { Move } from "@/api/cache/pending";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { enqueueWrite } from "./queue";
import { cacheReply } from "./replies";
import { loadedViews, lookUp, mostCardsPerRequest } from "./views";

/** Our moves that the server has not answered, oldest first. */
export const usePendingMoves = create<{ moves: readonly Move[] }>(() => ({ moves: [] }));

/** Shows the moves at once, and queues their write. If it is refused, only these moves are rolled back. */
export async function optimistically<Reply>(
  boardId: number,
  ours: readonly Move[],
  write: () => Promise<Reply>,
): Promise<Reply> {
  usePendingMoves.setState(({ moves }) => ({ moves: [...moves, ...ours] }));
  try {
    return await enqueueWrite(boardId, write);
  } catch (error) {
    void recheck(
      boardId,
      ours.map(({ card }) => card.id),
    );
    throw error;
  } finally {
    usePendingMoves.setState(({ moves }) => ({ moves: moves.filter((move) => !ours.includes(move)) }));
  }
}

/** The reply's `undo` is what reverses the move. */
export function moveCard(move: Omit<Move, "lane">) {
  const { card, columnId, anchor } = move;
  return optimistically(card.board_id, [move], async () => {
    const body = { column_id: columnId, ...anchor, undoable: true };
    const { undo, ...moved } = await unwrap(api.POST("/api/v1/cards/{id}/move", { ...byId(card.id), body }));
    // The reply carries the other board's revision, which says nothing about this one.
    if (moved.board_id !== card.board_id) await recheck(card.board_id, [card.id]);
    return { ...cacheReply(moved), undo };
  });
}

/** Reads these cards again. If that fails, or they are more than a request holds, the room updates them later. */
export function recheck(boardId: number, ids: number[]) {
  return Promise.allSettled([lookUp(loadedViews(boardId), ids.slice(0, mostCardsPerRequest))]);
}
