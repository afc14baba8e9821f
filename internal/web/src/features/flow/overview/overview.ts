import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import { readBoardsRevision } from "@/api/boards-revision";
import { api } from "@/api/client";
import { whileOnScreen } from "@/api/live/mine";
import { unwrap } from "@/api/problem";
import type { components } from "@/api/schema.gen";
import type { ViewSettings } from "@/api/types";

export type Overview = components["schemas"]["Overview"];
type Choice = Pick<ViewSettings, "board" | "team" | "assignee">;

/** Ages change with the clock, and an epic's children may be on boards that were not chosen. */
const longestPauseMs = 60_000;

/** Busy boards must not keep the server reading, so a change waits ten times as long as the last read took. */
const pauseAfter = (tookMs: number) => Math.min(longestPauseMs, Math.max(1_000, 10 * tookMs));

const revisionQuery = ({ board, team }: Choice) =>
  queryOptions({
    queryKey: ["overview", "revision", board, team],
    queryFn: () => readBoardsRevision({ board, team }),
  });

/** The overview is read again when its boards' revision differs. */
export function useOverview(choice: Choice) {
  const latest = useQuery({ ...revisionQuery(choice), ...whileOnScreen }).data;
  return useQuery({
    queryKey: ["overview", choice],
    async queryFn({ client, signal }) {
      const revision = await client.fetchQuery(revisionQuery(choice)); // first, so that no change is missed
      const began = performance.now();
      const overview = await unwrap(api.GET("/api/v1/overview", { params: { query: choice }, signal }));
      return { ...overview, revision, tookMs: performance.now() - began };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: ({ state: { data, error } }) =>
      data && !error && data.revision !== latest ? pauseAfter(data.tookMs) : longestPauseMs,
    refetchOnWindowFocus: "always",
  });
}
