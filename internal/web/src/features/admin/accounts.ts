import { infiniteQueryOptions, keepPreviousData } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { byCursor } from "@/api/paged";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

export const accountsQuery = (q: string) =>
  infiniteQueryOptions({
    queryKey: [...keys.mine, "accounts", q],
    queryFn: ({ pageParam: cursor, signal }) =>
      unwrap(api.GET("/api/v1/accounts", { params: { query: { q, cursor } }, signal })),
    placeholderData: keepPreviousData,
    ...byCursor,
  });

export async function editAccount(id: number, body: Body<"/api/v1/accounts/{id}", "patch">): Promise<void> {
  await unwrap(api.PATCH("/api/v1/accounts/{id}", { ...byId(id), body }));
  await refresh(keys.mine);
}

export async function handOverBoards(id: number, to_user_id: number): Promise<void> {
  await unwrap(api.POST("/api/v1/accounts/{id}/handover", { ...byId(id), body: { to_user_id } }));
  await refresh(keys.mine);
}

export async function resetSecondFactor(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/accounts/{id}/second-factor", byId(id)));
  await refresh(keys.mine);
}

export const createResetLink = (id: number) => unwrap(api.POST("/api/v1/accounts/{id}/reset-link", byId(id)));
