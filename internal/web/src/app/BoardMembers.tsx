import type { Board } from "@/api/types";
import { MembersButton } from "@/features/members/MembersButton";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";

const load = () => import("@/features/invitations/BoardInvitations");
const InviteToBoard = onDemand(async () => (await load()).InviteToBoard, NotFetched);
const BoardInvitations = onDemand(
  async () => (await load()).BoardInvitations,
  () => null,
);

export function BoardMembers({ board }: { board: Board }) {
  return (
    <MembersButton
      board={board}
      invite={(typed) => <InviteToBoard board={board} typed={typed} />}
      invitations={<BoardInvitations board={board} />}
    />
  );
}
