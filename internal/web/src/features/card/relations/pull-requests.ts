import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";

/** Under the card's key, so that whatever changes the card refreshes it. */
export const pullRequestsQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.card(id), "pull-requests"],
    queryFn: ({ signal }) => unwrap(api.GET("/api/v1/cards/{id}/pull-requests", { params: { path: { id } }, signal })),
  });
