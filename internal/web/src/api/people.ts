import { keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api } from "./client";
import { unwrap } from "./problem";

export const peopleQuery = (q: string) =>
  queryOptions({
    queryKey: ["people", q],
    queryFn: async ({ signal }) => (await unwrap(api.GET("/api/v1/users", { params: { query: { q } }, signal }))).users,
    placeholderData: keepPreviousData,
  });
