import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { refresh } from "@/api/query-client";
import type { Body, Webhook } from "@/api/types";

export type Settings = Pick<Webhook, "url" | "format" | "events">;

const everything = ["webhooks"];

// Neither a webhook nor a delivery is a change to the board, so the socket says nothing of them.
const refetchInterval = 2000;

export const webhooksQuery = (boardId: number) =>
  queryOptions({
    queryKey: [...everything, "of board", boardId],
    queryFn: async () => (await unwrap(api.GET("/api/v1/boards/{id}/webhooks", byId(boardId)))).webhooks,
    refetchInterval,
  });

export const deliveriesQuery = (id: number) =>
  infiniteQueryOptions({
    queryKey: [...everything, "deliveries", id],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/webhooks/{id}/deliveries", { params: { path: { id }, query: { cursor } }, signal })),
    ...byCursor,
    select: ({ pages }) => pages.flatMap((page) => page.deliveries),
    refetchInterval,
  });

/** Returns the secret, which the server never shows again. */
export async function createWebhook(id: number, body: Settings): Promise<string> {
  const { secret } = await unwrap(api.POST("/api/v1/boards/{id}/webhooks", { ...byId(id), body }));
  await refresh(everything);
  return secret;
}

export async function editWebhook(id: number, body: Body<"/api/v1/webhooks/{id}", "patch">): Promise<void> {
  await unwrap(api.PATCH("/api/v1/webhooks/{id}", { ...byId(id), body }));
  await refresh(everything);
}

export async function deleteWebhook(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/webhooks/{id}", byId(id)));
  await refresh(everything);
}

export async function redeliver(id: number): Promise<void> {
  await unwrap(api.POST("/api/v1/deliveries/{id}/redeliver", byId(id)));
  await refresh(everything);
}

export async function sendTest(id: number): Promise<void> {
  await unwrap(api.POST("/api/v1/webhooks/{id}/test", byId(id)));
  await refresh(everything);
}
