import { Link } from "@tanstack/react-router";
import { UserMinus } from "lucide-react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Board, BoardTeam } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
import { IconButton } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { counted } from "@/ui/display/format";
import { TeamMark } from "@/ui/display/TeamMark";
import { Row, RowSection } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { attempt } from "@/ui/overlays/toasts";
import { removeBoardTeam, setBoardTeam } from "./board-teams";

const teamRoles = (["editor", "commenter", "viewer"] as const).map((value) => ({ value, name: roleNames[value] }));

export function BoardTeams({ board, teams }: { board: Board; teams: BoardTeam[] }) {
  if (teams.length === 0) return null;
  return (
    <RowSection title={counted(teams.length, "team")} level={3}>
      {teams.map((team) => (
        <TeamRow key={team.id} board={board} team={team} />
      ))}
    </RowSection>
  );
}

function TeamRow({ board, team }: { board: Board; team: BoardTeam }) {
  const { id, name, handle, role, member_count } = team;
  const { is_guest } = useUser();
  const askToRemove = () =>
    confirmThen({
      title: `Remove ${name}?`,
      consequence:
        "The board closes at once for those who have it only through this team, and they are taken off their cards. What they wrote stays.",
      label: "Remove team",
      action: () => removeBoardTeam(board.id, id),
    });
  const link = (
    <Link to="/teams/$teamId" params={{ teamId: id }}>
      {name}
    </Link>
  );

  return (
    <Row mark={<TeamMark />} name={is_guest ? name : link} detail={`@${handle} · ${counted(member_count, "member")}`}>
      {canManage(board) ? (
        <>
          <Select
            label={`Role of the team ${name}`}
            options={teamRoles}
            value={role}
            onChange={(role) => attempt("The role was not changed", () => setBoardTeam(board.id, id, role))}
          />
          <IconButton icon={UserMinus} label={`Remove the team ${name}`} onPress={askToRemove} />
        </>
      ) : (
        <span className="faint">{roleNames[role]}</span>
      )}
    </Row>
  );
}
