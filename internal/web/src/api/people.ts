import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api } from "./client";
import { unwrap } from "./problem";

/** The server lists no more than this, and has no next page. */
export const mostPeopleFound = 20;

export const peopleQuery = (q: string) =>
  queryOptions({
    queryKey: ["people", q],
    queryFn: async ({ signal }) => (await unwrap(api.GET("/api/v1/users", { params: { query: { q } }, signal }))).users,
    placeholderData: keepPreviousData,
  });
