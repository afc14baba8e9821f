import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api } from "@/api/client";
import { useRefreshOn } from "@/api/live/digests";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { ViewSettings } from "@/api/types";
import { uniqueById } from "@/ui/layout/unique-by-id";

export type AllCards = ReturnType<typeof useAllCards>;

/** On busy boards, the list is read again this seldom. */
const pauseMs = 2_000;

export function useAllCards(settings: ViewSettings) {
  const queryKey = [...keys.myCards, "all", settings];
  const { board = [], team = [] } = settings;
  const mayBeListed = (id: number) => board.length === 0 || team.length > 0 || board.map(Number).includes(id);
  useRefreshOn(queryKey, ({ hasBoard }) => hasBoard(mayBeListed), pauseMs);
  const query = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/all-cards", { params: { query: { ...settings, cursor, limit: 100 } }, signal })),
    ...byCursor,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const pages = query.data?.pages;

  return {
    query,
    ...useMemo(
      () => ({
        cards: pages && uniqueById(pages.flatMap((page) => page.cards)),
        people: new Map(pages?.flatMap((page) => page.people).map((person) => [person.id, person])),
      }),
      [pages],
    ),
  };
}
