import { Suspense } from "react";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";

const InviteToBoard = onDemand(
  async () => (await import("@/features/invitations/BoardInvitations")).InviteToBoard,
  NotFetched,
);

export const inviteToBoard = (boardId: number, typed: string) => (
  <Suspense>
    <InviteToBoard boardId={boardId} typed={typed} />
  </Suspense>
);
