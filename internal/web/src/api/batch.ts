import { foldReply } from "./cache/fold";
import { laneRequest } from "./cache/lanes";
import { changesPlace, type Move } from "./cache/pending";
import type { View } from "./cache/view";
import { api, byId } from "./client";
import { optimistically, recheck } from "./live/moves";
import { enqueueWrite } from "./live/queue";
import { loadedViews, updateView } from "./live/views";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Card } from "./types";

// Each of these is one transaction: if any card is refused, none changes.

export const mostCardsPerBatch = 1_000;

export type TagChange = Omit<Body<"/api/v1/boards/{id}/batch/tag", "post">, "card_ids">;

const idsOf = (cards: readonly Card[]) => ({ card_ids: cards.map((card) => card.id) });

export const moveCards = (boardId: number, batch: readonly Move[]) =>
  optimistically(boardId, batch, async () => {
    const moves = batch.map((move) => ({
      card_id: move.card.id,
      ...(changesPlace(move) && { column_id: move.columnId, ...move.anchor }),
      ...(move.lane && { lane: laneRequest(move.lane) }),
    }));
    const reply = await postMoves(boardId, { moves, undoable: true });
    // Only a read can bring a card into a lane's view.
    if (batch.some(({ lane }) => lane))
      await recheck(
        boardId,
        moves.map(({ card_id }) => card_id),
      );
    return reply;
  });

/** Sends at once, for a caller that is already running in the board's write queue. */
export async function postMoves(boardId: number, body: Body<"/api/v1/boards/{id}/batch/move", "post">) {
  const reply = await unwrap(api.POST("/api/v1/boards/{id}/batch/move", { ...byId(boardId), body }));
  cacheReplies(boardId, reply.cards);
  return reply;
}

export const tagCards = (boardId: number, cards: readonly Card[], change: TagChange) =>
  enqueueWrite(boardId, async () => {
    const request = { ...byId(boardId), body: { ...idsOf(cards), ...change } };
    cacheReplies(boardId, (await unwrap(api.POST("/api/v1/boards/{id}/batch/tag", request))).cards);
  });

/** Sends at once, for a caller that is already running in the board's write queue. */
export async function postEdits(boardId: number, body: Body<"/api/v1/boards/{id}/batch/edit", "post">) {
  cacheReplies(boardId, (await unwrap(api.POST("/api/v1/boards/{id}/batch/edit", { ...byId(boardId), body }))).cards);
}

export const archiveCards = (boardId: number, cards: readonly Card[]) =>
  enqueueWrite(boardId, async () => {
    const request = { ...byId(boardId), body: idsOf(cards) };
    const { rev } = await unwrap(api.POST("/api/v1/boards/{id}/batch/archive", request));
    // The reply leaves archived cards out, so they are marked as archived here.
    const archived = cards.map((card) => ({ ...card, rev, archived_at: new Date().toISOString() }));
    cacheReplies(boardId, archived);
  });

/** Sends at once, for a caller that is already running in the board's write queue. */
export async function postRestore(boardId: number, cards: readonly Card[]) {
  const request = { ...byId(boardId), body: idsOf(cards) };
  const restored = await unwrap(api.POST("/api/v1/boards/{id}/batch/restore", request));
  cacheReplies(boardId, restored.cards, { arrived: true });
}

function cacheReplies(boardId: number, cards: readonly Card[], { arrived = false } = {}) {
  const fold = (view: View) => cards.reduce((folded, card) => foldReply(folded, card, arrived), view);
  for (const view of loadedViews(boardId)) updateView(view, fold);
  for (const { id } of cards) void refresh(keys.card(id));
  void refresh(keys.cardsOf(boardId));
}
