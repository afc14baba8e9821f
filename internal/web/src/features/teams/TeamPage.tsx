import { useQuery } from "@tanstack/react-query";
import { getRouteApi, Link, useNavigate } from "@tanstack/react-router";
import { Ellipsis, LogOut, Pencil, SearchX, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { isRefusal } from "@/api/problem";
import { useUser } from "@/api/session";
import type { Team } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { PageHeader } from "@/ui/layout/Page";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { confirmThen } from "@/ui/overlays/confirm";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { AddPeople } from "./AddPeople";
import { TeamBoards } from "./TeamBoards";
import { EditTeamDialog } from "./TeamDialogs";
import { askToRemove, TeamPeople } from "./TeamPeople";
import { deleteTeam, teamQuery } from "./teams";

const route = getRouteApi("/signed-in/teams/$teamId");

export function TeamPage({ invitations }: { invitations(team: Team): ReactNode }) {
  const query = useQuery(teamQuery(route.useParams().teamId));
  const gone = isRefusal(query.error);
  const team = gone ? undefined : query.data;
  return (
    <>
      <PageHeader title={team?.name ?? "Team"}>
        {team && (
          <Link to="/overview" search={{ team: [String(team.id)] }} className="button" data-variant="ghost">
            Team overview
          </Link>
        )}
        {team?.can_manage && <AddPeople team={team} />}
        {team && (team.can_manage || team.is_member) && <TeamMenu team={team} />}
      </PageHeader>
      <div className="page-body">
        {gone ? (
          <MissingTeam />
        ) : (
          <Loaded query={query}>{(team) => <TeamBody team={team} invitations={invitations(team)} />}</Loaded>
        )}
      </div>
    </>
  );
}

function TeamBody({ team, invitations }: { team: Team; invitations: ReactNode }) {
  return (
    <>
      <div>
        {team.description && <p>{team.description}</p>}
        <p className="faint">
          Mention it as @{team.handle}.
          {team.provider_group && ` The single sign-on group “${team.provider_group}” fills it.`}
        </p>
      </div>
      {!team.has_maintainer && !team.provider_group && (
        <Notice tone="warning">This team has no active maintainer. An admin can choose one.</Notice>
      )}
      <TeamBoards team={team} />
      {invitations}
      <TeamPeople team={team} />
    </>
  );
}

function TeamMenu({ team }: { team: Team }) {
  const me = useUser();
  const navigate = useNavigate();
  const [editing, setEditing] = useState(false);
  const askToDelete = () =>
    confirmThen({
      title: `Delete ${team.name}?`,
      consequence:
        "Its people lose the boards that they have only through it, and are taken off their cards there. This cannot be undone.",
      label: "Delete team",
      action: () => deleteTeam(team.id).then(() => navigate({ to: "/teams" })),
    });

  return (
    <>
      <Menu trigger={<IconButton icon={Ellipsis} label="Team menu" />}>
        {team.can_manage && (
          <MenuItem icon={Pencil} onAction={() => setEditing(true)}>
            Edit team
          </MenuItem>
        )}
        {team.is_member && (
          <MenuItem icon={LogOut} onAction={() => askToRemove(team, me, true)}>
            Leave team
          </MenuItem>
        )}
        {team.can_manage && (
          <MenuItem icon={Trash2} onAction={askToDelete}>
            Delete team
          </MenuItem>
        )}
      </Menu>
      {editing && <EditTeamDialog team={team} onClose={() => setEditing(false)} />}
    </>
  );
}

function MissingTeam() {
  const { is_guest } = useUser();
  const back = (
    <Link to="/teams" className="button" data-variant="secondary">
      Go to teams
    </Link>
  );
  return (
    <EmptyState icon={SearchX} title="This team is not available" actions={!is_guest && back}>
      {is_guest ? "Teams are not open to guests." : "It was deleted, or the link is mistyped."}
    </EmptyState>
  );
}
