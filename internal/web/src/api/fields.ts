import { queryOptions } from "@tanstack/react-query";
import { changeBoard } from "./boards";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys } from "./query-client";
import type { Body } from "./types";

export const createField = (boardId: number, body: Body<"/api/v1/boards/{id}/fields", "post">) =>
  changeBoard(boardId, unwrap(api.POST("/api/v1/boards/{id}/fields", { ...byId(boardId), body })));

export const editField = (boardId: number, id: number, body: Body<"/api/v1/fields/{id}", "patch">) =>
  changeBoard(boardId, unwrap(api.PATCH("/api/v1/fields/{id}", { ...byId(id), body })));

export const addOption = (boardId: number, fieldId: number, name: string) =>
  changeBoard(boardId, unwrap(api.POST("/api/v1/fields/{id}/options", { ...byId(fieldId), body: { name } })));

export const renameOption = (boardId: number, id: number, name: string) =>
  changeBoard(boardId, unwrap(api.PATCH("/api/v1/field-options/{id}", { ...byId(id), body: { name } })));

/** A field, or one of its options. */
export interface Removable {
  boardId: number;
  kind: "field" | "option";
  id: number;
}

const paths = { field: "/api/v1/fields/{id}", option: "/api/v1/field-options/{id}" } as const;

export const countUse = ({ kind, id }: Removable) => unwrap(api.GET(`${paths[kind]}/use`, byId(id)));

export const remove = ({ boardId, kind, id }: Removable) =>
  changeBoard(boardId, unwrap(api.DELETE(paths[kind], byId(id))));

export const restore = ({ boardId, kind, id }: Removable) =>
  changeBoard(boardId, unwrap(api.POST(`${paths[kind]}/restore`, byId(id))));

export const removedFieldsQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...keys.board(boardId), "removed-fields"],
    queryFn: () => unwrap(api.GET("/api/v1/boards/{id}/removed-fields", byId(boardId))),
  });
