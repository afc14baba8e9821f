import { infiniteQueryOptions, queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { readGroups } from "@/api/inbox";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";

export const inboxQuery = (unread: boolean) =>
  infiniteQueryOptions({
    queryKey: [...keys.inbox, "groups", unread],
    queryFn: ({ pageParam }) => readGroups({ cursor: pageParam, unread }),
    ...byCursor,
    // No frame reaches the inbox when a card is renamed.
    refetchOnWindowFocus: true,
  });

/** How many groups have something unread. The server counts no further than 100. */
export const unreadQuery = queryOptions({
  queryKey: [...keys.inbox, "unread"],
  queryFn: async () => (await readGroups({ limit: 1, unread: true })).unread,
});

export const formatUnread = (count: number) => (count > 99 ? "99+" : String(count));

export async function markUnread(id: number): Promise<void> {
  await unwrap(api.POST("/api/v1/inbox/unread", { body: { ids: [id] } }));
  await refresh(keys.inbox);
}
