import { LogOut, UserMinus } from "lucide-react";
import { useState } from "react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Board, Member } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { IconButton } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { Avatar } from "@/ui/display/Avatar";
import { handleOf } from "@/ui/display/handle";
import { Row } from "@/ui/layout/Page";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { setMember } from "./members";
import { RemoveMemberDialog } from "./RemoveMemberDialog";

export function MemberRow({ board, member }: { board: Board; member: Member }) {
  const { id, name, role, deactivated, is_guest } = member;
  const isMe = useUser().id === id;
  const [removing, setRemoving] = useState(false);
  const remove = () => setRemoving(true);

  return (
    <Row
      mark={<Avatar id={id} name={name} />}
      name={isMe ? `${name} (you)` : name}
      detail={`${deactivated ? "Deactivated · " : ""}${handleOf(member)}`}
    >
      {canManage(board) ? (
        <Select
          label={`Role of ${name}`}
          options={optionsOf(roleNames).filter(({ value }) => !is_guest || value !== "owner")}
          value={role}
          onChange={(role) => attempt("The role was not changed", () => setMember(board.id, id, role))}
        />
      ) : (
        <span className="faint">{roleNames[role]}</span>
      )}
      {isMe && <IconButton icon={LogOut} label="Leave this board" onPress={remove} />}
      {!isMe && canManage(board) && <IconButton icon={UserMinus} label={`Remove ${name}`} onPress={remove} />}
      {removing && <RemoveMemberDialog board={board} member={member} onClose={() => setRemoving(false)} />}
    </Row>
  );
}
