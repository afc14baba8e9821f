import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { api } from "@/api/client";
import { useRefreshOn } from "@/api/live/digests";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import { type AuditSearch, auditKinds } from "./audit-search";

export function useAuditLog({ q, kind, day }: AuditSearch) {
  const filter = {
    q,
    subject: kind && [...auditKinds[kind].subjects],
    until: day && new Date(`${day}T24:00`).toISOString(),
  };
  const queryKey = [...keys.mine, "audit", filter];
  const log = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/audit-log", { params: { query: { ...filter, cursor } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });
  // Someone who has paged back is reading, and is left alone.
  useRefreshOn(queryKey, ({ auditLog }) => auditLog && !log.data?.pages[1]);
  return log;
}
