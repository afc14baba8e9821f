import { api } from "@/api/client";
import { cacheReply } from "@/api/live/replies";
import { unwrap } from "@/api/problem";

export async function setLabel(id: number, label_id: number, on: boolean) {
  const path = "/api/v1/cards/{id}/labels/{label_id}";
  const request = { params: { path: { id, label_id } } };
  return cacheReply(await unwrap(on ? api.PUT(path, request) : api.DELETE(path, request)));
}

export async function setAssignee(id: number, user_id: number, on: boolean) {
  const path = "/api/v1/cards/{id}/assignees/{user_id}";
  const request = { params: { path: { id, user_id } } };
  return cacheReply(await unwrap(on ? api.PUT(path, request) : api.DELETE(path, request)));
}

export const toggled = (id: number, on: boolean) => (ids: number[]) =>
  on ? [...new Set(ids).add(id)] : ids.filter((other) => other !== id);
