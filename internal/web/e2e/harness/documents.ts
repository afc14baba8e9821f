import { unwrap } from "@/api/problem";
import type { Scene } from "@/api/types";
import { type Account, byId, type TestBoard } from "./account";

export async function addNote({ api }: Account, board: TestBoard, title: string, body: string) {
  const { id } = await unwrap(api.POST("/api/v1/boards/{id}/notes", { ...byId(board.id), body: { title, body } }));
  return {
    path: `${board.path}/notes/${id}`,
    save: (body: string) => unwrap(api.PUT("/api/v1/notes/{id}", { ...byId(id), body: { body, version: 1 } })),
  };
}

export async function addCanvas({ api }: Account, board: TestBoard, scene?: Scene) {
  const body = { title: "Sketch", scene };
  const { id } = await unwrap(api.POST("/api/v1/boards/{id}/canvases", { ...byId(board.id), body }));
  return {
    id,
    path: `${board.path}/canvases/${id}`,
    scene: async () => (await unwrap(api.GET("/api/v1/canvases/{id}", byId(id)))).scene,
  };
}
