import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import type { CreatedInvitation, Role } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { CopyField } from "@/ui/controls/CopyField";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { formatDay } from "@/ui/display/format";
import { Row } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { optionsOf } from "@/ui/overlays/Menu";
import { createInvitation } from "./invitations";

const noBoard = { value: 0, name: "None" };

export function InviteDialog({ onClose }: { onClose(): void }) {
  const [boardId, setBoardId] = useState(noBoard.value);
  const [role, setRole] = useState<Role>("editor");
  const [link, setLink] = useState<CreatedInvitation>();
  const owned = useQuery(boardListQuery).data?.filter((board) => board.role === "owner" && !board.archived_at) ?? [];
  const boards = [noBoard, ...owned.map(({ id, name }) => ({ value: id, name }))];
  const create = () => createInvitation(boardId ? { board_id: boardId, role } : {}).then(setLink);

  return (
    <Dialog title="New invitation" onClose={onClose}>
      {link ? (
        <>
          <CopyField label="Invitation link" value={link.url} />
          <p className="faint">It works once, until {formatDay(link.expires_at)}, and is not shown again.</p>
        </>
      ) : (
        <Form submitLabel="Create link" onSubmit={create} onCancel={onClose}>
          <p className="faint">The link lets one person create an account, and can put them on a board you own.</p>
          <ul className="rows">
            <Row name="Board">
              <Select label="Board" options={boards} value={boardId} onChange={setBoardId} />
            </Row>
            {boardId !== noBoard.value && (
              <Row name="Role">
                <Select label="Role" options={optionsOf(roleNames)} value={role} onChange={setRole} />
              </Row>
            )}
          </ul>
        </Form>
      )}
    </Dialog>
  );
}
