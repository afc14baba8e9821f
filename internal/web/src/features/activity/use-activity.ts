import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type RefObject, useEffect, useRef } from "react";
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

/** A board's events in two lists: what others have done since the reader last looked, and the rest. */
export function useActivity(boardId: number, boardRev: number, filter: ActivityFilter) {
  /** The mark as it was at the start, since looking moves the stored one. */
  const seenRev = useRef<number>(undefined);
  const unseen = useEvents(boardId, boardRev, { ...filter, only: "unseen" }, seenRev);
  // It waits for the mark. If another tab moved that between two first reads, the lists would overlap or leave a gap.
  const seen = useEvents(boardId, boardRev, { ...filter, only: "seen" }, seenRev, unseen.data !== undefined);
  const isOutdated = unseen.isPlaceholderData || seen.isPlaceholderData;

  // A filter hides events, so it does not count as having looked.
  const hasLooked = !filter.actor && !filter.type && !isOutdated && seen.data !== undefined;
  const shownRev = hasLooked ? unseen.data?.pages[0]?.rev : undefined;
  useEffect(() => {
    if (shownRev === undefined) return;
    const params = { path: { id: boardId } };
    // If this is lost, a few events are shown as new again.
    api.PUT("/api/v1/boards/{id}/activity/seen", { params, body: { rev: shownRev } }).catch(() => {});
  }, [boardId, shownRev]);

  return { unseen, seen, isOutdated };
}

/** One of the lists, kept up with the revision on screen. */
function useEvents(
  boardId: number,
  boardRev: number,
  { actor, type, only }: ActivityFilter & { only: "unseen" | "seen" },
  seenRev: RefObject<number | undefined>,
  enabled = true,
) {
  const events = useInfiniteQuery({
    ...byCursor,
    queryKey: [...keys.board(boardId), "activity", only, actor, type],
    async queryFn({ pageParam: cursor, signal }) {
      const query = { cursor, actor, type: type && [type], only, seen_rev: seenRev.current };
      const params = { path: { id: boardId }, query };
      const page = await unwrap(api.GET("/api/v1/boards/{id}/activity", { params, signal }));
      seenRev.current ??= page.seen_rev ?? Number.MAX_SAFE_INTEGER; // at a first look, nothing is new
      return page;
    },
    enabled,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const { isFetching, isError, refetch } = events;
  const latest = events.data?.pages[0];

  const isBehind = latest !== undefined && latest.rev < boardRev && !isFetching;
  useEffect(() => {
    if (!isBehind) return;
    const timer = setTimeout(refetch, isError ? 10 * refreshGapMs : refreshGapMs);
    return () => clearTimeout(timer);
  }, [isBehind, isError, refetch]);

  return events;
}
