import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { canManage } from "@/api/boards";
import { Dialog } from "@/ui/overlays/Dialog";
import { AddMember, type AddMemberProps } from "./AddMember";
import { AddTeam } from "./AddTeam";
import { BoardTeams } from "./BoardTeams";
import { boardTeamsQuery } from "./board-teams";
import { MemberList } from "./MemberList";

export interface MembersProps extends AddMemberProps {
  /** The open ones, for an owner. */
  invitations: ReactNode;
  /** The names that an import left. */
  imported: ReactNode;
}

export function MembersDialog({ board, invite, invitations, imported, onClose }: MembersProps & { onClose(): void }) {
  const teams = useQuery(boardTeamsQuery(board.id)).data ?? [];
  return (
    <Dialog title="Members" onClose={onClose}>
      {canManage(board) && (
        <AddMember board={board} invite={invite}>
          <AddTeam board={board} teams={teams} />
        </AddMember>
      )}
      {board.join_role && !board.archived_at && (
        <p className="faint">This board is open to the company: anyone but guests can join as {board.join_role}.</p>
      )}
      {canManage(board) && invitations}
      {imported}
      <BoardTeams board={board} teams={teams} />
      <MemberList board={board} teams={teams} />
      <p className="faint">
        Viewers read. Commenters also comment. Editors change cards and columns. Owners also manage members and delete.
      </p>
    </Dialog>
  );
}
