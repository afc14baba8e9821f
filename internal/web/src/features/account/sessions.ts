import { infiniteQueryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";

export const sessionsQuery = infiniteQueryOptions({
  queryKey: [...keys.mine, "sessions"],
  queryFn: ({ pageParam: cursor }) => unwrap(api.GET("/api/v1/me/sessions", { params: { query: { cursor } } })),
  ...byCursor,
});

export async function endSession(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/me/sessions/{id}", byId(id)));
  await refresh(sessionsQuery.queryKey);
}

export async function endOtherSessions(): Promise<void> {
  await unwrap(api.DELETE("/api/v1/me/sessions"));
  await refresh(sessionsQuery.queryKey);
}
