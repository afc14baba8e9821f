import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

const memberPath = "/api/v1/teams/{id}/members/{user_id}";

export const teamQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.teams, id],
    queryFn: () => unwrap(api.GET("/api/v1/teams/{id}", byId(id))),
  });

export const teamBoardsQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.teams, id, "boards"],
    queryFn: async () => (await unwrap(api.GET("/api/v1/teams/{id}/boards", byId(id)))).boards,
  });

export const teamMembersQuery = (id: number, q: string) =>
  infiniteQueryOptions({
    queryKey: [...keys.teams, id, "members", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/teams/{id}/members", { params: { path: { id }, query: { q, cursor } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

/** Waits for a write, and then until the screen shows it. It may have changed the user's own boards. */
async function shown<Reply>(write: Promise<Reply>): Promise<Reply> {
  const reply = await write;
  await refresh(keys.mine);
  return reply;
}

export const createTeam = (body: Body<"/api/v1/teams", "post">) => shown(unwrap(api.POST("/api/v1/teams", { body })));

export const editTeam = (id: number, body: Body<"/api/v1/teams/{id}", "patch">) =>
  shown(unwrap(api.PATCH("/api/v1/teams/{id}", { ...byId(id), body })));

export const deleteTeam = (id: number) => shown(unwrap(api.DELETE("/api/v1/teams/{id}", byId(id))));

export const setTeamMember = (id: number, user_id: number, maintainer?: boolean) =>
  shown(unwrap(api.PUT(memberPath, { params: { path: { id, user_id } }, body: { maintainer } })));

export const removeTeamMember = (id: number, user_id: number) =>
  shown(unwrap(api.DELETE(memberPath, { params: { path: { id, user_id } } })));
