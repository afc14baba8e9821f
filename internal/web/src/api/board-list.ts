import { useEffect } from "react";
import { boardListQuery } from "./boards";
import { api, byId, sentOnce } from "./client";
import { unwrap } from "./problem";
import { queryClient, refresh } from "./query-client";
import type { BoardSummary } from "./types";

/** Up to this many boards are all shown wherever boards are listed. With more, the recent ones stand out. */
export const fewBoards = 12;

const openedAt = (board: BoardSummary) => (board.opened_at ? Date.parse(board.opened_at) : 0);

/** Those that were never opened come last, in the order that they had. */
export const latestFirst = (boards: BoardSummary[]) => boards.toSorted((a, b) => openedAt(b) - openedAt(a));

export async function setStarred(id: number, starred: boolean) {
  const path = "/api/v1/boards/{id}/star";
  await unwrap(starred ? api.PUT(path, byId(id)) : api.DELETE(path, byId(id)));
  await refresh(boardListQuery.queryKey);
}

/** Makes a board the most recent, once it is on screen. A failure is not worth a word to the user. */
export function useMarkOpened(id: number | undefined) {
  useEffect(() => {
    if (id === undefined) return;
    unwrap(api.PUT("/api/v1/boards/{id}/opened", { ...byId(id), ...sentOnce })).then(
      () => {
        const boards = queryClient.getQueryData(boardListQuery.queryKey);
        if (boards && boards.length > fewBoards) void refresh(boardListQuery.queryKey);
      },
      () => {},
    );
  }, [id]);
}
