import { foldReply } from "@/api/cache/fold";
import { keys, queryClient, refresh } from "@/api/query-client";
import type { CardDetail } from "@/api/types";
import { loadedViews, updateView } from "./views";

/** Puts a card that a write answered with on every screen that shows it. See foldReply for `arrived`. */
export function cacheReply(card: CardDetail, { arrived = false } = {}): CardDetail {
  for (const view of loadedViews(card.board_id)) updateView(view, (current) => foldReply(current, card, arrived));
  queryClient.setQueryData<CardDetail>(keys.card(card.id), (cached) =>
    cached && cached.board_id === card.board_id && cached.rev > card.rev ? cached : card,
  );
  void refresh(keys.cardsOf(card.board_id));
  return card;
}
