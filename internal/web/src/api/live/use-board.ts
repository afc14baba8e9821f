import { hashKey, useQuery } from "@tanstack/react-query";
import { useDeferredValue, useEffect, useMemo, useRef } from "react";
import { boardQuery } from "@/api/boards";
import { withMoves } from "@/api/cache/pending";
import type { View } from "@/api/cache/view";
import { isRefusal } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { ViewSpec } from "@/api/types";
import { onFrame } from "./connection";
import { usePendingMoves } from "./moves";
import { Room } from "./room";
import { viewQuery } from "./views";

const retryEveryMs = 3_000;

/** Keeps all of a board's watched views current. Call it once, from the board's page. */
export function useRoom(boardId: number, { denied }: { denied: boolean }) {
  useEffect(() => {
    if (!denied) return new Room(boardId).enter();
    // Access may be granted while the "no access" page is showing, so try the board again on each user_changed.
    return onFrame(({ type }) => type === "user_changed" && refresh(keys.board(boardId)));
  }, [boardId, denied]);
}

/** A board through some filters and a sort, with our pending moves applied. Several may be on screen at once. */
export function useView(boardId: number, spec: ViewSpec, { enabled = true } = {}) {
  const query = useQuery({
    ...viewQuery(boardId, spec),
    enabled,
    // The old cards stay while a new filter loads, but not those of another board, nor of one that was closed.
    placeholderData: (_, previous) => (previous?.state.data?.board.id === boardId ? previous.state.data : undefined),
    refetchInterval: ({ state }) => !state.data && state.error !== null && !isRefusal(state.error) && retryEveryMs,
  });
  const { error, refetch } = query;

  // They also stay when the server cannot be reached, which a placeholder does not.
  const lastShown = useRef<View>(undefined);
  const before = lastShown.current?.board.id === boardId ? lastShown.current : undefined;
  const read = query.data ?? (error && !isRefusal(error) ? before : undefined);
  // Another filter's cards are drawn in the background, so that the next key typed into it need not wait for them.
  const specKey = hashKey([read?.spec]);
  const data = useDeferredValue(specKey) !== specKey && read && before ? before : read;
  useEffect(() => {
    lastShown.current = data;
  });
  /** The cards are those of the filters and sort before these, which could not be read. */
  const outdated = (query.isPlaceholderData || !query.data) && query.errorUpdateCount + query.failureCount > 0;

  // A view leaves out most of a large team, so that the cards need not wait for it.
  const partial = data?.board.more_members === true;
  const everyone = useQuery({ ...boardQuery(boardId), enabled: partial, staleTime: 60_000 }).data?.members;
  const viewed = data?.board;
  const board = useMemo(
    () => (viewed?.more_members && everyone ? { ...viewed, members: everyone, more_members: false } : viewed),
    [viewed, everyone],
  );

  const moves = usePendingMoves((pending) => pending.moves);
  const view = useMemo(() => {
    const ours = moves.filter((move) => move.card.board_id === boardId);
    return data && board && { ...withMoves(data, ours), board };
  }, [data, board, moves, boardId]);
  return { view, outdated, error, refetch };
}
