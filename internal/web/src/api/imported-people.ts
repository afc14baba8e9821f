import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys } from "./query-client";

export const importedPeopleQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...keys.board(boardId), "imported-people"],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/imported-people", byId(boardId)))).people,
    staleTime: 0,
  });
