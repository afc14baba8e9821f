import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Board, Body } from "@/api/types";

export const boardTemplatesQuery = queryOptions({
  queryKey: [...keys.mine, "board templates"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/board-templates"))).templates,
});

export async function copyBoard(body: Body<"/api/v1/boards/copy", "post">): Promise<Board> {
  const board = await unwrap(api.POST("/api/v1/boards/copy", { body }));
  await refresh(keys.mine);
  return board;
}
