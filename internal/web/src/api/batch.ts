import { foldReply } from "./cache/fold";
import type { Move } from "./cache/pending";
import type { View } from "./cache/view";
import { api, byId } from "./client";
import { usePendingMoves } from "./live/moves";
import { inTurn } from "./live/queue";
import { updateView, watchedViews } from "./live/views";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Card } from "./types";

// Each of these is one transaction: if any card is refused, none changes.

export const mostCardsPerBatch = 1_000;

export type TagChange = Omit<Body<"/api/v1/boards/{id}/batch/tag", "post">, "card_ids">;

const idsOf = (cards: readonly Card[]) => ({ card_ids: cards.map((card) => card.id) });

/** Shows the moves at once and sends them in their turn. */
export async function moveCards(boardId: number, batch: readonly Move[]): Promise<void> {
  usePendingMoves.setState(({ moves }) => ({ moves: [...moves, ...batch] }));
  const body = {
    moves: batch.map(({ card, columnId, anchor }) => ({ card_id: card.id, column_id: columnId, ...anchor })),
  };
  try {
    await inTurn(boardId, async (signal) => {
      const { cards } = await unwrap(api.POST("/api/v1/boards/{id}/batch/move", { ...byId(boardId), body, signal }));
      takeReplies(boardId, cards);
    });
  } finally {
    usePendingMoves.setState(({ moves }) => ({ moves: moves.filter((move) => !batch.includes(move)) }));
  }
}

export const tagCards = (boardId: number, cards: readonly Card[], change: TagChange) =>
  inTurn(boardId, async (signal) => {
    const request = { ...byId(boardId), body: { ...idsOf(cards), ...change }, signal };
    takeReplies(boardId, (await unwrap(api.POST("/api/v1/boards/{id}/batch/tag", request))).cards);
  });

export const archiveCards = (boardId: number, cards: readonly Card[]) =>
  inTurn(boardId, async (signal) => {
    const request = { ...byId(boardId), body: idsOf(cards), signal };
    const { rev } = await unwrap(api.POST("/api/v1/boards/{id}/batch/archive", request));
    // The reply tells of archived cards by leaving them out.
    const archived = cards.map((card) => ({ ...card, rev, archived_at: new Date().toISOString() }));
    takeReplies(boardId, archived);
  });

export const restoreCards = (boardId: number, cards: readonly Card[]) =>
  inTurn(boardId, async (signal) => {
    const request = { ...byId(boardId), body: idsOf(cards), signal };
    const restored = await unwrap(api.POST("/api/v1/boards/{id}/batch/restore", request));
    takeReplies(boardId, restored.cards, { arrived: true });
  });

function takeReplies(boardId: number, cards: readonly Card[], { arrived = false } = {}) {
  const fold = (view: View) => cards.reduce((folded, card) => foldReply(folded, card, arrived), view);
  for (const { state } of watchedViews(boardId)) if (state.data) updateView(state.data as View, fold);
  for (const { id } of cards) void refresh(keys.card(id));
  void refresh(keys.cardsOf(boardId));
}
