import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type Range, spanOf } from "@/api/cache/dated";
import { api } from "@/api/client";
import { mostCardsPerRequest } from "@/api/live/views";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { Card } from "@/api/types";

interface End {
  card: Card;
  index: number;
  span: Range;
}

export interface Dependency {
  blocker: End;
  blocked: End;
  /** The blocker is still open. */
  blocking: boolean;
  /** It is, and it ends after the blocked card starts. */
  conflict: boolean;
}

/** Links are read for as many rows as a request holds, from a little above those in sight, anew after each stride. */
const stride = 100;
const above = 20;

/** The links between the rows around `first` and any loaded row. They are read again only when one of those cards changes. */
export function useDependencies(boardId: number, cards: readonly Card[], first: number): Dependency[] {
  const start = Math.max(0, first - (first % stride) - above);
  const near = cards.slice(start, start + mostCardsPerRequest);
  const ids = near.map(({ id }) => id).sort((a, b) => a - b);
  const { data } = useQuery({
    queryKey: [...keys.board(boardId), "blockers", ids, Math.max(0, ...near.map(({ rev }) => rev))],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/blockers", { params: { query: { ids } }, signal })),
    enabled: cards.length > 1,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const indexes = new Map(cards.map(({ id }, index) => [id, index]));
  function endOf(id: number): End | undefined {
    const index = indexes.get(id) ?? -1;
    const card = cards[index];
    const span = card && spanOf(card);
    return span && { card, index, span };
  }
  return (data?.links ?? []).flatMap(({ blocker_id, card_id, blocking }) => {
    const [blocker, blocked] = [endOf(blocker_id), endOf(card_id)];
    if (!blocker || !blocked) return [];
    return { blocker, blocked, blocking, conflict: blocking && blocker.span.to > blocked.span.from };
  });
}
