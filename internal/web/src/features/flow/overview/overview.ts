import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { components } from "@/api/schema.gen";
import type { ViewSettings } from "@/api/types";

export type Overview = components["schemas"]["Overview"];

/** No socket hears several boards, and reading them all is too costly to follow each change. */
export const overviewQuery = (query: Pick<ViewSettings, "board" | "team" | "assignee">) =>
  queryOptions({
    queryKey: ["overview", query],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/overview", { params: { query }, signal })),
    placeholderData: keepPreviousData,
    gcTime: 0,
    refetchInterval: 60_000,
    refetchOnWindowFocus: "always",
  });
