import { infiniteQueryOptions, keepPreviousData, queryOptions } from "@tanstack/react-query";
import { changeBoard } from "@/api/boards";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";

export const openBoardsQuery = (q: string) =>
  infiniteQueryOptions({
    queryKey: [...keys.mine, "open boards", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/open-boards", { params: { query: { q, cursor, limit: 20 } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

export const openBoardQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.mine, "open board", id],
    queryFn: () => unwrap(api.GET("/api/v1/open-boards/{id}", byId(id))),
    gcTime: 0,
  });

export const joinBoard = (id: number) => changeBoard(id, unwrap(api.POST("/api/v1/open-boards/{id}/join", byId(id))));
