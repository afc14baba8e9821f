import { LogOut, UserMinus } from "lucide-react";
import { useState } from "react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Board, BoardTeam, GrantedMember } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { IconButton } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { Avatar } from "@/ui/display/Avatar";
import { CardsOfLink } from "@/ui/display/CardsOfLink";
import { handleOf } from "@/ui/display/handle";
import { Row } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { removeMember, setMember } from "./members";
import { RemoveMemberDialog } from "./RemoveMemberDialog";

interface Props {
  board: Board;
  member: GrantedMember;
  /** The board's. */
  teams: BoardTeam[];
}

const roles = optionsOf(roleNames); // strongest first

export function MemberRow({ board, member, teams }: Props) {
  const { id, name, role, deactivated, is_guest } = member;
  const isMe = useUser().id === id;
  const [removing, setRemoving] = useState(false);
  const theirTeams = member.team_ids.flatMap((teamId) => teams.filter((team) => team.id === teamId));
  const [strongest] = theirTeams;
  // A role below their team's would change nothing.
  const offered = strongest ? roles.slice(0, roles.findIndex(({ value }) => value === strongest.role) + 1) : roles;
  const remove = () => (strongest ? askToRemoveOwnRole(board, member, strongest) : setRemoving(true));
  const sources = [
    member.direct_role && strongest && `${roleNames[member.direct_role]} in person`,
    ...theirTeams.map((team) => `${roleNames[team.role]} through ${team.name}`),
  ].filter(Boolean);

  return (
    <Row
      mark={<Avatar id={id} name={name} />}
      name={isMe ? `${name} (you)` : name}
      detail={`${deactivated ? "Deactivated · " : ""}${sources.join(" · ") || handleOf(member)}`}
      wraps
    >
      <CardsOfLink person={member} />
      {canManage(board) ? (
        <Select
          label={`Role of ${name}`}
          options={offered.filter(({ value }) => !is_guest || value !== "owner")}
          value={role}
          onChange={(role) => attempt("The role was not changed", () => setMember(board.id, id, role))}
        />
      ) : (
        <span className="faint">{roleNames[role]}</span>
      )}
      {member.direct_role && isMe && <IconButton icon={LogOut} label="Leave this board" onPress={remove} />}
      {member.direct_role && !isMe && canManage(board) && (
        <IconButton icon={UserMinus} label={`Remove ${name}`} onPress={remove} />
      )}
      {removing && <RemoveMemberDialog board={board} member={member} onClose={() => setRemoving(false)} />}
    </Row>
  );
}

const askToRemoveOwnRole = (board: Board, member: GrantedMember, team: BoardTeam) =>
  confirmThen({
    title: `Remove the role given to ${member.name} in person?`,
    consequence: `${member.name} stays on the board as ${roleNames[team.role].toLowerCase()}, through the team ${team.name}.`,
    label: "Remove role",
    action: () => removeMember(board.id, member.id),
  });
