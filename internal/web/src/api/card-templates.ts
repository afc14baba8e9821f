import { queryOptions } from "@tanstack/react-query";
import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys } from "./query-client";
import type { Body, CardTemplate } from "./types";

export type TemplateContent = Body<"/api/v1/boards/{id}/card-templates", "post">;

export const templatesQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...keys.board(boardId), "templates"],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/card-templates", byId(boardId)))).templates,
  });

export const createTemplate = (boardId: number, body: TemplateContent) =>
  changeBoard(boardId, unwrap(api.POST("/api/v1/boards/{id}/card-templates", { ...byId(boardId), body })));

export const editTemplate = ({ id, board_id }: CardTemplate, body: Partial<TemplateContent>) =>
  changeBoard(board_id, unwrap(api.PATCH("/api/v1/card-templates/{id}", { ...byId(id), body })));

export const deleteTemplate = ({ id, board_id }: CardTemplate) =>
  changeBoard(board_id, unwrap(api.DELETE("/api/v1/card-templates/{id}", byId(id))));
