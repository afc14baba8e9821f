import { hashKey, queryOptions } from "@tanstack/react-query";
import { foldCards, foldPage, foldReload } from "@/api/cache/fold";
import { laneKindOf } from "@/api/cache/lanes";
import { viewSharing } from "@/api/cache/unchanged";
import type { Arrangement, View } from "@/api/cache/view";
import { api } from "@/api/client";
import { filtersOf } from "@/api/filter";
import { unwrap } from "@/api/problem";
import { keys, queryClient } from "@/api/query-client";
import type { CardPage, ViewSpec } from "@/api/types";
import { countLimitOf, heldCount } from "./count-limit";

/** The most cards that the server gives in one page, or looks up by id in one request. */
export const mostCardsPerRequest = 200;
export const cardsPerPage = 100;

export const viewKey = (boardId: number, spec: ViewSpec, arrangement?: Arrangement) => [
  ...keys.views(boardId),
  spec,
  arrangement?.key,
];

export const viewQuery = (boardId: number, spec: ViewSpec) =>
  queryOptions({
    queryKey: viewKey(boardId, spec),
    queryFn: ({ signal }) => readView(boardId, spec, signal),
    // The room says when a view is behind, and folding already keeps the identity of what did not change.
    staleTime: Number.POSITIVE_INFINITY,
    structuralSharing: false,
  });

/** The board's views that are on screen. The others catch up when someone looks at them again. */
export function watchedViews(boardId: number) {
  return queryClient.getQueryCache().findAll({ queryKey: keys.views(boardId), type: "active" });
}

export const loadedViews = (boardId: number) =>
  watchedViews(boardId).flatMap(({ state }) => (state.data ? [state.data as View] : []));

/** The view that was read or changed last, on screen or not. */
function latestView(boardId: number) {
  const views = queryClient.getQueryCache().findAll({ queryKey: keys.views(boardId) });
  return views.sort((a, b) => b.state.dataUpdatedAt - a.state.dataUpdatedAt)[0]?.state.data as View | undefined;
}

export const cachedView = (boardId: number, spec: ViewSpec) => queryClient.getQueryData<View>(viewKey(boardId, spec));

export function updateView(
  { board, spec, arrangement }: Pick<View, "board" | "spec" | "arrangement">,
  fold: (view: View) => View,
) {
  queryClient.setQueryData<View>(viewKey(board.id, spec, arrangement), (view) => view && fold(view));
}

export async function loadMore(view: Pick<View, "board" | "spec">, columnId: number, cursor: string): Promise<void> {
  const page = await readPage(columnId, { ...view.spec, cursor, limit: cardsPerPage });
  updateView(view, (current) => foldPage(current, columnId, cursor, page));
}

/** Views that differ only in their sort, or in which swimlane they are, have the same key, and can share a request. */
export const filterKeyOf = (spec: ViewSpec) => hashKey([filtersOf(spec), laneKindOf(spec)]);

/** Reads these cards, once for each distinct filter key among the views, and folds the answers in. */
export async function lookUp(views: View[], ids: number[], then = (folded: View) => folded): Promise<void> {
  const viewsByKey = new Map(views.map((view) => [filterKeyOf(view.spec), view]));
  const answers = [...viewsByKey].map(async ([filterKey, { board, spec }]) => {
    const read = await readCards(board.id, spec, ids);
    for (const view of views) {
      if (filterKeyOf(view.spec) === filterKey) updateView(view, (current) => then(foldCards(current, ids, read)));
    }
  });
  await Promise.all(answers);
}

export async function readCards(id: number, spec: ViewSpec, ids: number[], signal?: AbortSignal) {
  const which = ids.length > 0 ? { ids } : { limit: 0 };
  const query = { ...filtersOf(spec), lanes: laneKindOf(spec), count_up_to: countLimitOf(spec), ...which };
  const read = await unwrap(api.GET("/api/v1/boards/{id}/cards", { params: { path: { id }, query }, signal }));
  for (const [columnId, count] of Object.entries(read.counts)) read.counts[columnId] = heldCount(count, spec);
  return read;
}

async function readView(id: number, spec: ViewSpec, signal: AbortSignal): Promise<View> {
  const { lanes, ...query } = { ...spec, count_up_to: countLimitOf(spec) };
  const snapshot = await unwrap(api.GET("/api/v1/boards/{id}/view", { params: { path: { id }, query }, signal }));
  for (const column of snapshot.columns) column.count = heldCount(column.count, spec);
  let view = viewSharing(snapshot, spec, latestView(id));
  // Read second, so that the counts are no older than the revision that the view goes on from.
  if (lanes) view = foldCards(view, [], await readCards(id, spec, [], signal));

  return finishReload(view, (columnId, page) => readPage(columnId, { ...spec, ...page }, signal));
}

export type PageReader = (listId: number, page: { cursor: string; limit: number }) => Promise<CardPage>;

/** Reads as far down as was loaded before, so that nobody loses their place in a long list. */
export async function finishReload(fresh: View, read: PageReader): Promise<View> {
  const cached = () => queryClient.getQueryData<View>(viewKey(fresh.board.id, fresh.spec, fresh.arrangement));
  let view = fresh;
  for (const [listId, before] of cached()?.lists ?? []) {
    let list = view.lists.get(listId);
    while (list?.more && list.cards.length < before.cards.length) {
      const { cursor } = list.more;
      const limit = Math.min(mostCardsPerRequest, before.cards.length - list.cards.length);
      view = foldPage(view, listId, cursor, await read(listId, { cursor, limit }));
      list = view.lists.get(listId);
    }
  }
  return foldReload(cached(), view);
}

function readPage(
  id: number,
  { lanes: _, ...query }: ViewSpec & { cursor: string; limit: number },
  signal?: AbortSignal,
) {
  return unwrap(api.GET("/api/v1/columns/{id}/cards", { params: { path: { id }, query }, signal }));
}
