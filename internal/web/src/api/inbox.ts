import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { api } from "./client";
import { unwrap } from "./problem";
import { keys, refresh } from "./query-client";
import type { Body } from "./types";

export const readGroups = (query: { cursor?: string; limit?: number; unread?: boolean; subject?: string }) =>
  unwrap(api.GET("/api/v1/inbox/groups", { params: { query } }));

export async function markRead(body: Body<"/api/v1/inbox/read", "post">): Promise<void> {
  await unwrap(api.POST("/api/v1/inbox/read", { body }));
  await refresh(keys.inbox);
}

/** Marks the items about a card or a note as read for as long as it is in sight, also those that arrive meanwhile. */
export function useReadWhileOpen(kind: "card" | "note", id: number) {
  const subject = `${kind}:${id}`;
  const { data: latest, dataUpdatedAt } = useQuery({
    queryKey: [...keys.inbox, subject],
    queryFn: async () => (await readGroups({ subject, unread: true })).groups[0]?.items[0]?.id ?? null,
    refetchOnWindowFocus: true,
    gcTime: 0,
  });
  // biome-ignore lint/correctness/useExhaustiveDependencies: a tab that comes back into sight reads the same id again.
  useEffect(() => {
    // A failure leaves the items unread, which says enough.
    if (latest && !document.hidden) markRead({ subject, up_to_id: latest }).catch(() => {});
  }, [subject, latest, dataUpdatedAt]);
}
