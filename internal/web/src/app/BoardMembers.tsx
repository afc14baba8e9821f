import type { Board } from "@/api/types";
import { MembersButton } from "@/features/members/MembersButton";
import { onDemand } from "@/ui/layout/on-demand";
import { inviteToBoard } from "./invite-to-board";

const BoardInvitations = onDemand(
  async () => (await import("@/features/invitations/BoardInvitations")).BoardInvitations,
  () => null,
);
const ImportedPeople = onDemand(
  async () => (await import("@/features/import/ImportedPeople")).ImportedPeople,
  () => null,
);

export function BoardMembers({ board }: { board: Board }) {
  return (
    <MembersButton
      board={board}
      invite={(typed) => inviteToBoard(board.id, typed)}
      invitations={<BoardInvitations board={board} />}
      imported={<ImportedPeople board={board} invite={inviteToBoard} />}
    />
  );
}
