import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

const inboxKey = [...keys.mine, "inbox"];

const readInbox = (query: { cursor?: string; limit?: number }) =>
  unwrap(api.GET("/api/v1/inbox", { params: { query } }));

export const inboxQuery = infiniteQueryOptions({
  queryKey: [...inboxKey, "items"],
  queryFn: ({ pageParam }) => readInbox({ cursor: pageParam }),
  ...byCursor,
  // No frame reaches the inbox when a card is renamed.
  refetchOnWindowFocus: true,
});

export const unreadQuery = queryOptions({
  queryKey: [...inboxKey, "unread"],
  queryFn: async () => (await readInbox({ limit: 1 })).unread,
});

export async function markRead(body: Body<"/api/v1/inbox/read", "post">): Promise<void> {
  await unwrap(api.POST("/api/v1/inbox/read", { body }));
  await refresh(inboxKey);
}
