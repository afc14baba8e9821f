import { useNavigate } from "@tanstack/react-router";
import { LogOut, UserMinus } from "lucide-react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Board, Member } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { IconButton } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { Avatar } from "@/ui/display/Avatar";
import { Row } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { removeMember, setMember } from "./members";

export function MemberRow({ board, member }: { board: Board; member: Member }) {
  const { id, name, handle, role, deactivated } = member;
  const navigate = useNavigate();
  const isMe = useUser().id === id;

  const leave = () =>
    confirmThen({
      title: "Leave this board?",
      consequence: `You will not see “${board.name}” again unless an owner adds you back.`,
      label: "Leave board",
      action: () => removeMember(board.id, id).then(() => navigate({ to: "/" })),
    });
  const remove = () =>
    confirmThen({
      title: `Remove ${name}?`,
      consequence: "The board closes for them at once. The cards they wrote stay.",
      label: "Remove member",
      action: () => removeMember(board.id, id),
    });

  return (
    <Row
      mark={<Avatar id={id} name={name} />}
      name={isMe ? `${name} (you)` : name}
      detail={`${deactivated ? "Deactivated · " : ""}@${handle}`}
    >
      {canManage(board) ? (
        <Select
          label={`Role of ${name}`}
          options={optionsOf(roleNames)}
          value={role}
          onChange={(role) => attempt("The role was not changed", () => setMember(board.id, id, role))}
        />
      ) : (
        <span className="faint">{roleNames[role]}</span>
      )}
      {isMe && <IconButton icon={LogOut} label="Leave this board" onPress={leave} />}
      {!isMe && canManage(board) && <IconButton icon={UserMinus} label={`Remove ${name}`} onPress={remove} />}
    </Row>
  );
}
