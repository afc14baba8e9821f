import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { readLease } from "@/api/canvases";
import { onFrame, useConnection } from "@/api/live/connection";
import { refresh } from "@/api/query-client";
import type { Canvas, Person } from "@/api/types";

const expirySlackMs = 200;
const pollEveryMs = 3_000;

const leaseKey = (id: number) => ["lease", id];
export const refreshLease = (id: number) => refresh(leaseKey(id));

/** Who is editing a canvas. No frame tells of an expiry, so it asks again when the lease is due to run out. */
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
  return useQuery({
    queryKey: leaseKey(id),
    queryFn: () => readLease(id),
    gcTime: 0,
    refetchIntervalInBackground: true,
    refetchInterval: ({ state }) => {
      if (!live || state.error) return pollEveryMs;
      return state.data?.holder ? state.data.expires_in_ms + expirySlackMs : false;
    },
  }).data?.holder;
}
