import { useInfiniteQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { Plus, Users } from "lucide-react";
import { useState } from "react";
import { useUser } from "@/api/session";
import { teamsQuery } from "@/api/teams";
import type { Team } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { useDebounced } from "@/ui/controls/use-debounced";
import { counted } from "@/ui/display/format";
import { TeamMark } from "@/ui/display/TeamMark";
import { useCommands } from "@/ui/keyboard/commands";
import { PageHeader, Row, RowSection } from "@/ui/layout/Page";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { SearchedRows } from "@/ui/layout/SearchedRows";
import { EmptyState } from "@/ui/layout/states";
import { NewTeamDialog } from "./TeamDialogs";

export function TeamListPage() {
  return useUser().is_guest ? (
    <>
      <PageHeader title="Teams" />
      <EmptyState icon={Users} title="Teams are not open to guests">
        A board’s owners add you to their board.
      </EmptyState>
    </>
  ) : (
    <TeamList />
  );
}

function TeamList() {
  const [typed, setTyped] = useState("");
  const [creating, setCreating] = useState(false);
  const query = useInfiniteQuery(teamsQuery(useDebounced(typed.trim())));
  useRowKeys();
  useCommands([{ name: "New team", icon: Plus, run: () => setCreating(true) }]);

  return (
    <>
      <PageHeader title="Teams">
        <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
          New team
        </Button>
      </PageHeader>
      <div className="page-body">
        <SearchedRows label="Find teams" typed={typed} onType={setTyped} query={query} itemsOf={(page) => page.teams}>
          {(teams) =>
            teams.length === 0 ? (
              <EmptyState icon={Users} title="There are no teams yet">
                Add a team to a board, and everyone on the team has that board, whoever joins later too.
              </EmptyState>
            ) : (
              <>
                <TeamSection title="Your teams" teams={teams.filter((team) => team.is_member)} />
                <TeamSection title="Other teams" teams={teams.filter((team) => !team.is_member)} />
              </>
            )
          }
        </SearchedRows>
      </div>
      {creating && <NewTeamDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function TeamSection({ title, teams }: { title: string; teams: Team[] }) {
  if (teams.length === 0) return null;
  return (
    <RowSection title={title}>
      {teams.map(({ id, name, handle, description, member_count, has_maintainer }) => (
        <Row
          key={id}
          mark={<TeamMark />}
          name={
            <Link to="/teams/$teamId" params={{ teamId: id }} className="row-link">
              {name}
            </Link>
          }
          detail={[`@${handle}`, counted(member_count, "member"), !has_maintainer && "No maintainer", description]
            .filter(Boolean)
            .join(" · ")}
        />
      ))}
    </RowSection>
  );
}
