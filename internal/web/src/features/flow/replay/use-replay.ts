import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useEffectEvent, useState } from "react";
import { api } from "@/api/client";
import type { FlowFilter } from "@/api/flow";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { components } from "@/api/schema.gen";

export type Replay = components["schemas"]["Replay"];

/** The slider's positions, over any range. */
export const steps = 240;
const frameMs = 200;

interface Asked extends FlowFilter {
  limit: number;
  /** Without one, the end of the range. */
  at?: string;
}

/** While one moment loads, the next waits. So dragging the slider makes one request at a time, and never falls far behind. */
export function useReplay(id: number, { at: wanted, ...rest }: Asked) {
  const [at, setAt] = useState(wanted);
  const query = useQuery({
    queryKey: [...(at ? keys.board(id) : keys.cardsOf(id)), "replay", at, rest],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/v1/boards/{id}/replay", { params: { path: { id }, query: { ...rest, at } }, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  if (at !== wanted && !query.isFetching) setAt(wanted);
  return { query, isBehind: at !== wanted || query.isPlaceholderData };
}

const lengthOf = (replay: Replay) => Date.parse(replay.last_at) - Date.parse(replay.first_at);

export function stepOf(replay: Replay, moment?: string): number {
  if (!moment || lengthOf(replay) === 0) return steps;
  const step = Math.round((steps * (Date.parse(moment) - Date.parse(replay.first_at))) / lengthOf(replay));
  return Math.min(steps, Math.max(0, step));
}

/** The last step has no moment of its own, so that it follows the board. The first is just after the first card came. */
export const momentOf = (replay: Replay, step: number) =>
  step < steps ? new Date(Date.parse(replay.first_at) + 1 + (lengthOf(replay) * step) / steps).toJSON() : undefined;

/** Calls `advance` a little after each frame is on screen, so a slow server slows the play and skips nothing. */
export function useFrames(isReady: boolean, frame: unknown, advance: () => void) {
  const next = useEffectEvent(advance);
  useEffect(() => {
    if (!isReady || !frame) return;
    const timer = setTimeout(next, frameMs);
    return () => clearTimeout(timer);
  }, [isReady, frame]);
}
