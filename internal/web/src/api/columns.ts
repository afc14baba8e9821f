import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { enqueueWrite } from "./live/queue";
import { unwrap } from "./problem";
import type { Body, Column } from "./types";

export const createColumn = (boardId: number, body: Body<"/api/v1/boards/{id}/columns", "post">) =>
  changeBoard(boardId, unwrap(api.POST("/api/v1/boards/{id}/columns", { ...byId(boardId), body })));

export const editColumn = ({ id, board_id }: Column, body: Body<"/api/v1/columns/{id}", "patch">) =>
  changeBoard(board_id, unwrap(api.PATCH("/api/v1/columns/{id}", { ...byId(id), body })));

type ColumnMove = Body<"/api/v1/columns/{id}/move", "post">;

/** An undo takes its turn before the reply that holds its body has come. */
export const moveColumn = ({ id, board_id }: Column, body: () => Promise<ColumnMove>) =>
  changeBoard(
    board_id,
    enqueueWrite(board_id, async () =>
      unwrap(api.POST("/api/v1/columns/{id}/move", { ...byId(id), body: await body() })),
    ),
  );

export const archiveColumn = ({ id, board_id }: Column) =>
  changeBoard(
    board_id,
    enqueueWrite(board_id, () => unwrap(api.POST("/api/v1/columns/{id}/archive", byId(id)))),
  );

export const restoreColumn = ({ id, board_id }: Column) =>
  changeBoard(
    board_id,
    enqueueWrite(board_id, () => unwrap(api.POST("/api/v1/columns/{id}/restore", byId(id)))),
  );

export const deleteColumn = ({ id, board_id }: Column) =>
  changeBoard(board_id, unwrap(api.DELETE("/api/v1/columns/{id}", byId(id))));
