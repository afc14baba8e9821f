import { infiniteQueryOptions, keepPreviousData, useQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { api, byId } from "./client";
import { byCursor } from "./paged";
import { unwrap } from "./problem";
import { keys } from "./query-client";
import type { Board } from "./types";

export const teamsQuery = (q: string) =>
  infiniteQueryOptions({
    queryKey: [...keys.teams, "list", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/teams", { params: { query: { q, cursor } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

export interface Mentionable {
  name: string;
  handle: string;
  deactivated?: boolean;
}

/** The board's members, and the teams through which some of them can be reached. */
export function useMentionable({ id, members }: Board): Mentionable[] {
  const { data } = useQuery({
    queryKey: [...keys.teams, "mentionable", id],
    queryFn: () => unwrap(api.GET("/api/v1/boards/{id}/mentionable-teams", byId(id))),
    staleTime: 60_000,
  });
  return useMemo(
    () => [...members, ...(data?.teams ?? []).map(({ name, handle }) => ({ name: `${name} (team)`, handle }))],
    [members, data],
  );
}
