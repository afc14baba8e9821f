import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { create } from "zustand";
import { readLease, releaseLease } from "@/api/canvases";
import { onFrame, useConnection } from "@/api/live/connection";
import { refresh } from "@/api/query-client";
import { useUser } from "@/api/session";
import type { Canvas, Person } from "@/api/types";

const expirySlackMs = 200;
const pollEveryMs = 3_000;

const leaseKey = (id: number) => ["lease", id];
export const refreshLease = (id: number) => refresh(leaseKey(id));

/** By canvas: leases that this page has given up, but that the server may still count as held. */
const useUnreleased = create<Record<number, string | undefined>>(() => ({}));

export const unreleasedLease = (id: number) => useUnreleased.getState()[id];
export const forgetLease = (id: number) => useUnreleased.setState({ [id]: undefined });

/** If the server cannot be told, the lease runs out by itself. */
export async function giveUpLease(id: number, lease: string) {
  useUnreleased.setState({ [id]: lease });
  await Promise.allSettled([releaseLease(id, lease).then(() => refreshLease(id))]);
}

/** Who is editing a canvas. No frame reports an expiry, so it asks again when the lease is due to run out. */
export function useHolder({ id }: Canvas): Person | undefined {
  const live = useConnection((connection) => connection === "live");
  useEffect(
    () =>
      onFrame((frame) => {
        const missed = frame.type === "subscribed" || frame.type === "reload";
        if (missed || (frame.type === "lease" && frame.canvas_id === id)) void refreshLease(id);
      }),
    [id],
  );
  const lease = useQuery({
    queryKey: leaseKey(id),
    queryFn: () => readLease(id),
    gcTime: 0,
    refetchIntervalInBackground: true,
    refetchInterval: ({ state }) => {
      if (!live || state.error) return pollEveryMs;
      return state.data?.holder ? state.data.expires_in_ms + expirySlackMs : false;
    },
  }).data;

  const mine = lease?.holder?.id === useUser().id;
  const givenUp = useUnreleased((leases) => leases[id] !== undefined);
  useEffect(() => {
    if (givenUp && lease && !mine) forgetLease(id);
  }, [id, givenUp, lease, mine]);
  return mine && givenUp ? undefined : lease?.holder;
}
