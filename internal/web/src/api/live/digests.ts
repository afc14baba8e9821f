import { hashKey } from "@tanstack/react-query";
import { useEffect, useEffectEvent } from "react";
import { keys, refresh } from "@/api/query-client";
import type { DigestFrame } from "@/api/socket/frames";
import type { Card } from "@/api/types";
import { onFrame, useConnection } from "./connection";
import { paced } from "./paced";

/** What may have changed, on any of the user's boards. */
export interface Digest {
  /** The server could not say, and all of `keys.mine` is being read again. */
  everything: boolean;
  auditLog: boolean;
  hasBoard(matches: (id: number) => boolean): boolean;
  /** A card with no board is one that the reader cannot see so far. */
  hasCard(card: Pick<Card, "id"> & Partial<Pick<Card, "board_id">>): boolean;
}

const everything: Digest = { everything: true, auditLog: true, hasBoard: () => true, hasCard: () => true };

const digestOf = ({ board_ids, card_ids, audit_log = false }: DigestFrame): Digest => ({
  everything: false,
  auditLog: audit_log,
  hasBoard: (matches) => board_ids.some(matches),
  hasCard: ({ id, board_id }) => card_ids?.includes(id) ?? (board_id === undefined || board_ids.includes(board_id)),
});

const listeners = new Set<(digest: Digest) => void>();

/** Calls the listener with every digest until the returned function is called. */
export function onDigest(listener: (digest: Digest) => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function tell(digest: Digest) {
  for (const listener of listeners) listener(digest);
}

onFrame((frame) => {
  if (frame.type === "digest") tell(digestOf(frame));
  // A new socket may have missed a digest, and the user may have joined or left a board.
  if (frame.type === "ready" || (frame.type === "user_changed" && !frame.only)) tell(everything);
});

/** Reads a query again after each digest that concerns it, while the component is on screen. */
export function useRefreshOn(queryKey: readonly unknown[], concerns: (digest: Digest) => boolean, pauseMs = 0) {
  const isDue = useEffectEvent(
    (digest: Digest) => !(digest.everything && queryKey[0] === keys.mine[0]) && concerns(digest),
  );
  const hash = hashKey(queryKey);
  const pause = useEffectEvent(() => pauseMs);
  useEffect(() => {
    const reads = paced(
      () => refresh([], ({ queryHash }) => queryHash === hash),
      () => pause(),
    );
    const stop = onDigest((digest) => isDue(digest) && reads.request());
    return () => {
      stop();
      reads.stop();
    };
  }, [hash]);
}

/** For what follows a board but is in none of its frames, such as its rules. */
export const useRefreshWithBoard = (queryKey: readonly unknown[], boardId: number) =>
  useRefreshOn(queryKey, ({ hasBoard }) => hasBoard((id) => id === boardId));

const pollEveryMs = 3_000;
/** Every time zone's midnight is on a quarter of an hour. */
const quarterHourMs = 15 * 60_000;
/** So that a clock that is a little fast does not ask too soon, and browsers do not all ask at once. */
const graceMs = 5_000 + Math.random() * 30_000;
const quarterHour = () => Math.floor((Date.now() - graceMs) / quarterHourMs);

/** Stands in for digests while there is no socket, and when a board's day may have ended, which no frame tells. */
export function useDigestFallback() {
  useEffect(() => {
    let last = quarterHour();
    const timer = setInterval(() => {
      if (document.hidden || (useConnection.getState() === "live" && quarterHour() === last)) return;
      last = quarterHour();
      void refresh(keys.mine, ({ state }) => state.fetchStatus === "idle");
      tell(everything);
    }, pollEveryMs);
    return () => clearInterval(timer);
  }, []);
}
