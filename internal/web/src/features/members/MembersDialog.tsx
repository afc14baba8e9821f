import { canManage } from "@/api/boards";
import type { Board } from "@/api/types";
import { counted } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { AddMember } from "./AddMember";
import { MemberRow } from "./MemberRow";

export function MembersDialog({ board, onClose }: { board: Board; onClose(): void }) {
  return (
    <Dialog title="Members" onClose={onClose}>
      {canManage(board) && <AddMember board={board} />}
      <RowSection title={counted(board.members.length, "member")} level={3}>
        {board.members.map((member) => (
          <MemberRow key={member.id} board={board} member={member} />
        ))}
      </RowSection>
      <p className="faint">
        Viewers read. Commenters also comment. Editors change cards and columns. Owners also manage members and delete.
      </p>
    </Dialog>
  );
}
