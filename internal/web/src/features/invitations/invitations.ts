import { queryOptions } from "@tanstack/react-query";
import { api, byId } from "@/api/client";
import { withFreshSecret } from "@/api/outcome";
import { ApiError, unwrap } from "@/api/problem";
import { keys, refresh } from "@/api/query-client";
import type { Body } from "@/api/types";

const allLists = [...keys.mine, "invitations"];

/** The open invitations to one board or, for an admin, all of them. */
export const invitationsQuery = (boardId?: number) =>
  queryOptions({
    queryKey: [...allLists, boardId],
    async queryFn() {
      const list = boardId ? api.GET("/api/v1/boards/{id}/invitations", byId(boardId)) : api.GET("/api/v1/invitations");
      return (await unwrap(list)).invitations;
    },
  });

/** The teams to choose among, the caller's own first. Each team's page can invite to it too. */
export const teamChoicesQuery = queryOptions({
  queryKey: [...keys.mine, "team-choices"],
  queryFn: async () => (await unwrap(api.GET("/api/v1/teams", { params: { query: { limit: 200 } } }))).teams,
  staleTime: 0,
});

export async function createInvitation(body: Body<"/api/v1/invitations", "post">) {
  const invitation = await withFreshSecret(() => unwrap(api.POST("/api/v1/invitations", { body })), withdrawInvitation);
  await refresh(allLists);
  return invitation;
}

export async function inviteAddresses(body: Body<"/api/v1/invitations/batch", "post">) {
  const { invitees } = await withFreshLinks(() => unwrap(api.POST("/api/v1/invitations/batch", { body })));
  await refresh(allLists);
  return invitees;
}

export async function renewInvitation(id: number, body: Body<"/api/v1/invitations/{id}/renew", "post">) {
  const renewed = await withFreshLinks(() => unwrap(api.POST("/api/v1/invitations/{id}/renew", { ...byId(id), body })));
  await refresh(allLists);
  return renewed;
}

export async function withdrawInvitation(id: number): Promise<void> {
  await unwrap(api.DELETE("/api/v1/invitations/{id}", byId(id)));
  await refresh(allLists);
}

/** Links whose reply was lost are not shown again, and asking once more replaces them. */
async function withFreshLinks<Reply>(ask: () => Promise<Reply>): Promise<Reply> {
  try {
    return await ask();
  } catch (error) {
    if (error instanceof ApiError && error.problem?.code === "secret_not_repeated") return withFreshLinks(ask);
    throw error;
  }
}
