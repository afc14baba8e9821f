import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { ActivityEvent } from "@/api/types";

export interface ActivityFilter {
  actor?: number;
  type?: ActivityEvent["type"];
}

/** The least time between refreshes, since a busy board changes faster than anyone reads. */
const refreshGapMs = 300;

/** A board's events, kept up with the revision on screen. `seenRev` stays as it was at the start. */
export function useActivity(boardId: number, boardRev: number, { actor, type }: ActivityFilter) {
  const path = { id: boardId };
  const query = useInfiniteQuery({
    ...byCursor,
    queryKey: [...keys.board(boardId), "activity", actor, type],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(
        api.GET("/api/v1/boards/{id}/activity", {
          params: { path, query: { cursor, actor, type: type && [type] } },
          signal,
        }),
      ),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { isFetching, isError, isPlaceholderData, refetch } = query;
  const latest = query.data?.pages[0];

  const isBehind = latest !== undefined && latest.rev < boardRev && !isFetching;
  useEffect(() => {
    if (!isBehind) return;
    const timer = setTimeout(refetch, isError ? 10 * refreshGapMs : refreshGapMs);
    return () => clearTimeout(timer);
  }, [isBehind, isError, refetch]);

  const [seenRev, setSeenRev] = useState<number | null>();
  if (seenRev === undefined && latest) setSeenRev(latest.seen_rev);

  // A filter hides events, so it does not count as having looked.
  const shownRev = actor || type || isPlaceholderData ? undefined : latest?.rev;
  useEffect(() => {
    if (shownRev === undefined) return;
    const params = { path: { id: boardId } };
    // If this is lost, a few events are shown as new again.
    api.PUT("/api/v1/boards/{id}/activity/seen", { params, body: { rev: shownRev } }).catch(() => {});
  }, [boardId, shownRev]);

  return { query, seenRev };
}
