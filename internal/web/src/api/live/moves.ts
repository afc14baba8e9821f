import { create } from "zustand";
import type { Move } from "@/api/cache/pending";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Card } from "@/api/types";
import { changeLane } from "./change-lane";
import { inTurn } from "./queue";
import { takeReply } from "./replies";
import { loadedViews, lookUp } from "./views";

/** Our moves that the server has not answered, oldest first. */
export const usePendingMoves = create<{ moves: readonly Move[] }>(() => ({ moves: [] }));

/** Shows the move at once and sends it in its turn. If it is refused, it alone is taken back. */
export async function moveCard(move: Move): Promise<Card> {
  const { card, columnId, anchor, lane } = move;
  usePendingMoves.setState(({ moves }) => ({ moves: [...moves, move] }));
  try {
    return await inTurn(card.board_id, async (signal) => {
      if (!lane) return place(move, signal);
      // The move goes first, since a full column is the likeliest refusal.
      if (columnId !== card.column_id || anchor.before_id || anchor.after_id) await place(move, signal);
      const changed = await changeLane(card, lane, signal);
      // Only a read can bring a card into a lane's view.
      await recheck(card);
      return changed;
    });
  } catch (error) {
    void recheck(card);
    throw error;
  } finally {
    usePendingMoves.setState(({ moves }) => ({ moves: moves.filter((other) => other !== move) }));
  }
}

async function place({ card, columnId, anchor }: Move, signal: AbortSignal): Promise<Card> {
  const body = { column_id: columnId, ...anchor };
  const moved = await unwrap(api.POST("/api/v1/cards/{id}/move", { ...byId(card.id), body, signal }));
  // The reply carries the other board's revision, which says nothing about this one.
  if (moved.board_id !== card.board_id) await recheck(card);
  return takeReply(moved);
}

/** Reads one card again. If that fails too, the room brings the news once the server is back. */
export function recheck({ id, board_id }: Card) {
  return Promise.allSettled([lookUp(loadedViews(board_id), [id])]);
}
