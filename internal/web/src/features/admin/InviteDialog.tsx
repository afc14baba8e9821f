import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import type { Role } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { Select } from "@/ui/controls/Select";
import { formatDay } from "@/ui/display/format";
import { Row } from "@/ui/layout/Page";
import { optionsOf } from "@/ui/overlays/Menu";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { createInvitation } from "./invitations";

const noBoard = { value: 0, name: "None" };

export function InviteDialog({ onClose }: { onClose(): void }) {
  const [boardId, setBoardId] = useState(noBoard.value);
  const [role, setRole] = useState<Role>("editor");
  const owned = useQuery(boardListQuery).data?.filter((board) => board.role === "owner" && !board.archived_at) ?? [];
  const boards = [noBoard, ...owned.map(({ id, name }) => ({ value: id, name }))];

  async function create() {
    const { url, expires_at } = await createInvitation(boardId ? { board_id: boardId, role } : {});
    const note = `It works once, until ${formatDay(expires_at)}, and is not shown again.`;
    return { label: "Invitation link", value: url, note };
  }

  return (
    <SecretDialog title="New invitation" submitLabel="Create link" onCreate={create} onClose={onClose}>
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
    </SecretDialog>
  );
}
