import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { withFreshSecret } from "@/api/outcome";
import { unwrap } from "@/api/problem";
import { refresh } from "@/api/query-client";
import type { Body, Token } from "@/api/types";

export const scopeNames: Record<Token["scope"], string> = { read: "Read only", write: "Read and write" };

export const tokensQuery = queryOptions({
  queryKey: ["tokens"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/tokens"))).tokens,
});

/** Returns the secret, which the server never shows again. */
export async function createToken(body: Body<"/api/v1/tokens", "post">): Promise<string> {
  const { token } = await withFreshSecret(() => unwrap(api.POST("/api/v1/tokens", { body })), revokeToken);
  await refresh(tokensQuery.queryKey);
  return token;
}

export async function revokeToken(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/tokens/{id}", byId(id)));
  await refresh(tokensQuery.queryKey);
}
