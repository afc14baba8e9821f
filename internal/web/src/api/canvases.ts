import { queryOptions } from "@tanstack/react-query";
import { api, byId, sentOnce } from "./client";
import { cacheDocument } from "./live/documents";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body, Canvas, CanvasSummary } from "./types";

export const canvasListQuery = (boardId: number) =>
  queryOptions({
    queryKey: keys.documents(boardId, "canvas"),
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/canvases", byId(boardId)))).canvases,
  });

export const canvasQuery = (boardId: number, id: number) =>
  queryOptions({
    queryKey: keys.document(boardId, "canvas", id),
    queryFn: () => unwrap(api.GET("/api/v1/canvases/{id}", byId(id))),
  });

const written = async (request: Parameters<typeof unwrap<Canvas>>[0]) => cacheDocument("canvas", await unwrap(request));

/** Not retried, since retries would outlast the lease. After a lost save, the next renewal reads the version. */
const withinLease = () => ({ ...sentOnce, signal: AbortSignal.timeout(15_000) });

export const createCanvas = (id: number, body: Body<"/api/v1/boards/{id}/canvases", "post">) =>
  written(api.POST("/api/v1/boards/{id}/canvases", { ...byId(id), body }));

export const saveCanvas = (id: number, body: Body<"/api/v1/canvases/{id}", "put">) =>
  written(api.PUT("/api/v1/canvases/{id}", { ...byId(id), body, ...withinLease() }));

export const archiveCanvas = ({ id }: CanvasSummary) => written(api.POST("/api/v1/canvases/{id}/archive", byId(id)));

export const restoreCanvas = ({ id }: CanvasSummary) => written(api.POST("/api/v1/canvases/{id}/restore", byId(id)));

export async function deleteCanvas({ id, board_id }: CanvasSummary): Promise<void> {
  await unwrap(api.DELETE("/api/v1/canvases/{id}", byId(id)));
  await refresh(keys.documents(board_id, "canvas"));
}

export const readLease = (id: number) => unwrap(api.GET("/api/v1/canvases/{id}/lease", byId(id)));

/** Renews `lease`, or takes a new one if the canvas is free. */
export const takeLease = (id: number, lease?: string) =>
  unwrap(api.POST("/api/v1/canvases/{id}/lease", { ...byId(id), body: { lease }, ...(lease && withinLease()) }));

/** The request is sent even while the page closes. */
export const releaseLease = (id: number, lease: string) =>
  unwrap(api.DELETE("/api/v1/canvases/{id}/lease", { ...byId(id), body: { lease }, ...sentOnce, keepalive: true }));
