import { create } from "zustand";
import type { Move } from "@/api/cache/pending";
import type { View } from "@/api/cache/view";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Card, CardDetail } from "@/api/types";
import { inTurn } from "./queue";
import { takeReply } from "./replies";
import { lookUp, watchedViews } from "./views";

/** Our moves that the server has not answered, oldest first. */
export const usePendingMoves = create<{ moves: readonly Move[] }>(() => ({ moves: [] }));

/** Shows the move at once and sends it in its turn. If it is refused, it alone is taken back. */
export async function moveCard(move: Move): Promise<CardDetail> {
  const { card, columnId, anchor } = move;
  usePendingMoves.setState(({ moves }) => ({ moves: [...moves, move] }));
  try {
    return await inTurn(card.board_id, async (signal) => {
      const body = { column_id: columnId, ...anchor };
      const moved = await unwrap(api.POST("/api/v1/cards/{id}/move", { ...byId(card.id), body, signal }));
      // The reply carries the other board's revision, which says nothing about this one.
      if (moved.board_id !== card.board_id) await recheck(card);
      return takeReply(moved);
    });
  } catch (error) {
    void recheck(card);
    throw error;
  } finally {
    usePendingMoves.setState(({ moves }) => ({ moves: moves.filter((other) => other !== move) }));
  }
}

/** Reads one card again. If that fails too, the room brings the news once the server is back. */
function recheck({ id, board_id }: Card) {
  const views = watchedViews(board_id).flatMap(({ state }) => (state.data ? [state.data as View] : []));
  return Promise.allSettled(views.map((view) => lookUp(view, [id])));
}
