import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import type { Body, Label } from "./types";

export const createLabel = (boardId: number, body: Body<"/api/v1/boards/{id}/labels", "post">) =>
  changeBoard(boardId, unwrap(api.POST("/api/v1/boards/{id}/labels", { ...byId(boardId), body })));

export const editLabel = ({ id, board_id }: Label, body: Body<"/api/v1/labels/{id}", "patch">) =>
  changeBoard(board_id, unwrap(api.PATCH("/api/v1/labels/{id}", { ...byId(id), body })));

export const deleteLabel = ({ id, board_id }: Label) =>
  changeBoard(board_id, unwrap(api.DELETE("/api/v1/labels/{id}", byId(id))));
