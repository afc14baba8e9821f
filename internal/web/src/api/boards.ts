import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import { inLocalZone } from "./time-zones";
import type { Board, Body } from "./types";

export const boardListQuery = queryOptions({
  queryKey: [...keys.mine, "boards"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/boards"))).boards,
});

export const boardQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.board(id), "summary"],
    queryFn: () => unwrap(api.GET("/api/v1/boards/{id}", byId(id))),
  });

type Access = Pick<Board, "role" | "archived_at">;

export const canComment = (board: Access) => board.role !== "viewer" && !board.archived_at;
export const canEdit = (board: Access) => canComment(board) && board.role !== "commenter";
export const canManage = (board: Access) => board.role === "owner" && !board.archived_at;

/** Waits for a write to a board's name, columns, members or labels, and then until the screen shows it. */
export async function changeBoard<Reply>(boardId: number, write: Promise<Reply>): Promise<Reply> {
  const reply = await write;
  await Promise.all([refresh(keys.board(boardId)), refresh(keys.mine)]);
  return reply;
}

export async function createBoard(name: string, columns: Body<"/api/v1/boards", "post">["columns"]): Promise<Board> {
  const board = await inLocalZone((time_zone) =>
    unwrap(api.POST("/api/v1/boards", { body: { name, time_zone, columns } })),
  );
  await refresh(keys.mine);
  return board;
}

export const editBoard = (id: number, body: Body<"/api/v1/boards/{id}", "patch">) =>
  changeBoard(id, unwrap(api.PATCH("/api/v1/boards/{id}", { ...byId(id), body })));

export const archiveBoard = (id: number) => changeBoard(id, unwrap(api.POST("/api/v1/boards/{id}/archive", byId(id))));

export const restoreBoard = (id: number) => changeBoard(id, unwrap(api.POST("/api/v1/boards/{id}/restore", byId(id))));

export const deleteBoard = (id: number) => changeBoard(id, unwrap(api.DELETE("/api/v1/boards/{id}", byId(id))));
