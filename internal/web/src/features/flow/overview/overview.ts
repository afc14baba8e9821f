import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useRefreshOn } from "@/api/live/digests";
import { unwrap } from "@/api/problem";
import type { components } from "@/api/schema.gen";
import type { ViewSettings } from "@/api/types";

export type Overview = components["schemas"]["Overview"];
type Choice = Pick<ViewSettings, "board" | "team" | "assignee">;

/** Busy boards must not keep the server reading, so a read is followed by a pause ten times as long. */
const pauseAfter = (tookMs = 0) => Math.min(60_000, Math.max(1_000, 10 * tookMs));

export function useOverview(choice: Choice) {
  const queryKey = ["overview", choice];
  const query = useQuery({
    queryKey,
    async queryFn({ signal }) {
      const began = performance.now();
      const overview = await unwrap(api.GET("/api/v1/overview", { params: { query: choice }, signal }));
      return { ...overview, tookMs: performance.now() - began };
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  // Any board counts, since an epic's children may be on boards that were not chosen.
  useRefreshOn(queryKey, ({ hasBoard }) => hasBoard(() => true), pauseAfter(query.data?.tookMs));
  return query;
}
