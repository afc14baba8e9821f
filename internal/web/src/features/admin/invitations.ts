import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { withFreshSecret } from "@/api/outcome";
import { unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

export const invitationsQuery = queryOptions({
  queryKey: [...keys.mine, "invitations"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/invitations"))).invitations,
});

export async function createInvitation(body: Body<"/api/v1/invitations", "post">) {
  const invitation = await withFreshSecret(() => unwrap(api.POST("/api/v1/invitations", { body })), revokeInvitation);
  await refresh(invitationsQuery.queryKey);
  return invitation;
}

export async function revokeInvitation(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/invitations/{id}", byId(id)));
  await refresh(invitationsQuery.queryKey);
}
