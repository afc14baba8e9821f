import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { api } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { type AuditSearch, auditKinds } from "./audit-search";

export function auditLogQuery({ q, kind, day }: AuditSearch) {
  const filter = {
    q,
    subject: kind && [...auditKinds[kind].subjects],
    until: day && new Date(`${day}T24:00`).toISOString(),
  };
  return infiniteQueryOptions({
    queryKey: [...keys.mine, "audit", filter],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/audit-log", { params: { query: { ...filter, cursor } }, signal })),
    placeholderData: keepPreviousData,
    // No write waits to tell admins of its entry. Someone who has paged back is reading, and is left alone.
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && 5000,
    ...byCursor,
  });
}
