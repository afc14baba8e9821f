import { queryOptions } from "@tanstack/react-query";
import { changeBoard } from "@/api/boards";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { BoardTeam } from "@/api/types";

const grantPath = "/api/v1/boards/{id}/teams/{team_id}";

export const boardTeamsQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.teams, "of-board", id],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/teams", byId(id)))).teams,
  });

export const setBoardTeam = (id: number, team_id: number, role: BoardTeam["role"]) =>
  changeBoard(id, unwrap(api.PUT(grantPath, { params: { path: { id, team_id } }, body: { role } })));

export const removeBoardTeam = (id: number, team_id: number) =>
  changeBoard(id, unwrap(api.DELETE(grantPath, { params: { path: { id, team_id } } })));
