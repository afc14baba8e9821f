import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useMemo } from "react";
import { readBoardsRevision } from "@/api/boards-revision";
import { api } from "@/api/client";
import { whileOnScreen } from "@/api/live/mine";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { ViewSettings } from "@/api/types";

export type AllCards = ReturnType<typeof useAllCards>;

/** The list is read again when its boards' revision differs. */
export function useAllCards(settings: ViewSettings) {
  const query = useInfiniteQuery({
    queryKey: [...keys.myCards, "all", settings],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/all-cards", { params: { query: { ...settings, cursor, limit: 100 } }, signal })),
    ...byCursor,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const pages = query.data?.pages;

  const check = useEffectEvent(async () => {
    if (document.hidden || query.isFetching || !pages) return;
    const revision = await readBoardsRevision(settings);
    if (revision !== pages[0]?.revision || query.error) await query.refetch({ cancelRefetch: false });
  });
  useEffect(() => {
    const timer = setInterval(() => check().catch(() => {}), whileOnScreen.refetchInterval);
    return () => clearInterval(timer);
  }, []);

  return {
    query,
    ...useMemo(
      () => ({
        // A card that changed between two pages can be in both.
        cards: pages && [...new Map(pages.flatMap((page) => page.cards).map((card) => [card.id, card])).values()],
        people: new Map(pages?.flatMap((page) => page.people).map((person) => [person.id, person])),
      }),
      [pages],
    ),
  };
}
