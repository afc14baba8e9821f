import { useQuery } from "@tanstack/react-query";
import { useEffect, useMemo } from "react";
import {
  byDueDay,
  byFirstDay,
  type DatedView,
  datedViewOf,
  type FirstPages,
  listIdOfDay,
  type Range,
  shownLists,
  timelineListId,
} from "@/api/cache/dated";
import { foldPage } from "@/api/cache/fold";
import type { ShownView } from "@/api/cache/pending";
import type { Arrangement } from "@/api/cache/view";
import { api } from "@/api/client";
import { filtersOf } from "@/api/filter";
import { unwrap } from "@/api/problem";
import type { Board, Card, Filters } from "@/api/types";
import { usePendingEdits } from "./edits";
import { recheck } from "./moves";
import { cardsPerPage, finishReload, type PageReader, updateView, viewKey } from "./views";

/** Where a dated view's cards come from. */
export interface Source {
  arrangement: Arrangement;
  readFirst(signal: AbortSignal): Promise<FirstPages>;
  readPage: PageReader;
}

export type SourceOf = (board: Board, filters: Filters, range: Range) => Source;

/** As many as a day has room for, and two to take the place of any that leave. */
const cardsPerDay = 6;

export const calendarSource: SourceOf = ({ id }, filters, range) => {
  const read = (query: Range & { limit: number; cursor?: string }, signal?: AbortSignal) =>
    unwrap(
      api.GET("/api/v1/boards/{id}/calendar", { params: { path: { id }, query: { ...filters, ...query } }, signal }),
    );
  return {
    arrangement: byDueDay(range),
    async readFirst(signal) {
      const { rev, days } = await read({ ...range, limit: cardsPerDay }, signal);
      return { rev, pages: days.map((day) => [listIdOfDay(day.date), day]) };
    },
    async readPage(listId, page) {
      const date = new Date(listId).toISOString().slice(0, 10);
      const { rev, days } = await read({ from: date, to: date, ...page });
      return { rev, cards: [], next_cursor: null, ...days[0] };
    },
  };
};

export const timelineSource: SourceOf = (board, filters, range) => {
  const read = (page?: { limit: number; cursor: string }, signal?: AbortSignal) => {
    const params = { path: { id: board.id }, query: { ...filters, ...range, ...page } };
    return unwrap(api.GET("/api/v1/boards/{id}/timeline", { params, signal }));
  };
  return {
    arrangement: byFirstDay(range, board),
    async readFirst(signal) {
      const page = await read(undefined, signal);
      return { rev: page.rev, pages: [[timelineListId, page]] };
    },
    readPage: (_, page) => read(page),
  };
};

/** A range of days through the page's filters. The room keeps it current, as it does every view. */
export function useDatedView({ board, spec: pageSpec }: ShownView, sourceOf: SourceOf, range: Range, moved?: Card) {
  const spec = useMemo(() => filtersOf(pageSpec), [pageSpec]);
  const { arrangement, readFirst, readPage } = useMemo(
    () => sourceOf(board, spec, range),
    [sourceOf, board, spec, range],
  );

  const readView = async (signal: AbortSignal): Promise<DatedView> =>
    finishReload(datedViewOf(await readFirst(signal), { spec, board, arrangement }), readPage);

  const { data, error, isPlaceholderData, refetch } = useQuery({
    queryKey: viewKey(board.id, spec, arrangement),
    queryFn: ({ signal }) => readView(signal),
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
    placeholderData: (previous) => (previous?.board.id === board.id ? previous : undefined),
  });
  const current = isPlaceholderData ? undefined : data;

  const unknownId = moved && current && !current.cardEntries.has(moved.id) ? moved.id : undefined;
  useEffect(() => {
    if (unknownId) void recheck(board.id, [unknownId]);
  }, [board.id, unknownId]);

  const edits = usePendingEdits((pending) => pending.edits);
  const lists = useMemo(() => data && shownLists(data, arrangement, edits, moved), [data, arrangement, edits, moved]);

  /** A list's next page, if it has one. */
  function moreOf(listId: number) {
    const cursor = current?.lists.get(listId)?.more?.cursor;
    if (!current || !cursor) return null;
    const load = async () => {
      const page = await readPage(listId, { cursor, limit: cardsPerPage });
      updateView(current, (view) => foldPage(view, listId, cursor, page));
    };
    return { cursor, load };
  }

  return { lists, moreOf, loading: !current, error: data ? null : error, refetch };
}

export type DatedCards = ReturnType<typeof useDatedView>;
