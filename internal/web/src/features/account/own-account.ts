import { queryOptions } from "@tanstack/react-query";
import { api } from "@/api/client";
import { orConfirm } from "@/api/outcome";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

export const ownAccountQuery = queryOptions({
  queryKey: [...keys.mine, "account"],
  queryFn: () => unwrap(api.GET("/api/v1/me/account")),
});

export async function rename(name: string): Promise<void> {
  await unwrap(api.PATCH("/api/v1/me", { body: { name } }));
  await refresh(keys.mine);
}

export async function changePassword(body: Body<"/api/v1/me/password", "put">): Promise<void> {
  const changeFrom = (current_password: string) =>
    unwrap(api.PUT("/api/v1/me/password", { body: { ...body, current_password } }));
  await orConfirm(changeFrom(body.current_password), () => changeFrom(body.new_password));
  await refresh(ownAccountQuery.queryKey);
}
