import { useState } from "react";
import { canManage } from "@/api/boards";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { counted } from "@/ui/display/format";
import { RowSection } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { AddMember } from "./AddMember";
import { MemberRow } from "./MemberRow";
import "./members.css";

const facesShown = 3;

export function MembersButton({ board }: { board: Board }) {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button variant="ghost" className="members-button" aria-label="Members" onPress={() => setOpen(true)}>
        <span className="faces">
          {board.members.slice(0, facesShown).map(({ id, name }) => (
            <Avatar key={id} id={id} name={name} />
          ))}
        </span>
        <span className="wide-only">Members</span>
      </Button>
      {open && (
        <Dialog title="Members" onClose={() => setOpen(false)}>
          {canManage(board) && <AddMember board={board} />}
          <RowSection title={counted(board.members.length, "member")} level={3}>
            {board.members.map((member) => (
              <MemberRow key={member.id} board={board} member={member} />
            ))}
          </RowSection>
          <p className="faint">
            Viewers read. Editors change cards and columns. Owners also manage members and delete.
          </p>
        </Dialog>
      )}
    </>
  );
}
