import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { idempotent } from "./idempotent";
import { unwrap } from "./problem";
import type { Body, Label } from "./types";

export const createLabel = (boardId: number, body: Body<"/api/v1/boards/{id}/labels", "post">) =>
  changeBoard(
    boardId,
    idempotent(["label", boardId, body], (header) =>
      unwrap(api.POST("/api/v1/boards/{id}/labels", { params: { path: { id: boardId }, header }, body })),
    ),
  );

export const editLabel = ({ id, board_id }: Label, body: Body<"/api/v1/labels/{id}", "patch">) =>
  changeBoard(board_id, unwrap(api.PATCH("/api/v1/labels/{id}", { ...byId(id), body })));

export const deleteLabel = ({ id, board_id }: Label) =>
  changeBoard(board_id, unwrap(api.DELETE("/api/v1/labels/{id}", byId(id))));
