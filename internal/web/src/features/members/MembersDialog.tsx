import { useQuery } from "@tanstack/react-query";
import { canManage } from "@/api/boards";
import type { Board } from "@/api/types";
import { Dialog } from "@/ui/overlays/Dialog";
import { AddMember } from "./AddMember";
import { AddTeam } from "./AddTeam";
import { BoardTeams } from "./BoardTeams";
import { boardTeamsQuery } from "./board-teams";
import { MemberList } from "./MemberList";

export function MembersDialog({ board, onClose }: { board: Board; onClose(): void }) {
  const teams = useQuery(boardTeamsQuery(board.id)).data ?? [];
  return (
    <Dialog title="Members" onClose={onClose}>
      {canManage(board) && <AddMember board={board} />}
      {canManage(board) && <AddTeam board={board} teams={teams} />}
      <BoardTeams board={board} teams={teams} />
      <MemberList board={board} teams={teams} />
      <p className="faint">
        Viewers read. Commenters also comment. Editors change cards and columns. Owners also manage members and delete.
      </p>
    </Dialog>
  );
}
