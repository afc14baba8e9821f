import { useInfiniteQuery } from "@tanstack/react-query";
import { LogOut, UserMinus } from "lucide-react";
import { useState } from "react";
import { useUser } from "@/api/session";
import type { Person, Team, TeamMember } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { Select } from "@/ui/controls/Select";
import { useDebounced } from "@/ui/controls/use-debounced";
import { Avatar } from "@/ui/display/Avatar";
import { CardsOfLink } from "@/ui/display/CardsOfLink";
import { counted } from "@/ui/display/format";
import { Row, RowSection } from "@/ui/layout/Page";
import { SearchedRows } from "@/ui/layout/SearchedRows";
import { confirmThen } from "@/ui/overlays/confirm";
import { optionsOf } from "@/ui/overlays/Menu";
import { attempt } from "@/ui/overlays/toasts";
import { removeTeamMember, setTeamMember, teamMembersQuery } from "./teams";

const roles = optionsOf({ maintainer: "Maintainer", member: "Member" });

export function TeamPeople({ team }: { team: Team }) {
  const [typed, setTyped] = useState("");
  const query = useInfiniteQuery(teamMembersQuery(team.id, useDebounced(typed.trim())));
  return (
    <SearchedRows label="Find members" typed={typed} onType={setTyped} query={query} itemsOf={(page) => page.members}>
      {(members) => (
        <RowSection title={counted(team.member_count, "member")}>
          {members.map((member) => (
            <PersonRow key={member.id} team={team} member={member} />
          ))}
        </RowSection>
      )}
    </SearchedRows>
  );
}

function PersonRow({ team, member }: { team: Team; member: TeamMember }) {
  const { id, name, handle, maintainer, deactivated, from_provider } = member;
  const isMe = useUser().id === id;
  const remove = () => askToRemove(team, member, isMe);
  const facts = [deactivated && "Deactivated", `@${handle}`, from_provider && "From single sign-on"];
  return (
    <Row
      mark={<Avatar id={id} name={name} picture={member.picture_id} />}
      name={isMe ? `${name} (you)` : name}
      detail={facts.filter(Boolean).join(" · ")}
    >
      <CardsOfLink person={member} />
      {team.can_manage ? (
        <Select
          label={`Role of ${name}`}
          options={roles}
          value={maintainer ? "maintainer" : "member"}
          onChange={(role) =>
            attempt("The role was not changed", () => setTeamMember(team.id, id, role === "maintainer"))
          }
        />
      ) : (
        maintainer && <span className="faint">Maintainer</span>
      )}
      {isMe && <IconButton icon={LogOut} label="Leave this team" onPress={remove} />}
      {!isMe && team.can_manage && <IconButton icon={UserMinus} label={`Remove ${name}`} onPress={remove} />}
    </Row>
  );
}

export function askToRemove(team: Team, { id, name }: Person, isMe: boolean) {
  const loss = isMe
    ? "You lose the boards that you have only through this team, and are taken off your cards there."
    : "They lose the boards that they have only through this team at once, and are taken off their cards there.";
  const group = team.provider_group ? ` Anyone in “${team.provider_group}” joins again when they next sign on.` : "";
  confirmThen({
    title: isMe ? `Leave ${team.name}?` : `Remove ${name}?`,
    consequence: loss + group,
    label: isMe ? "Leave team" : "Remove from team",
    action: () => removeTeamMember(team.id, id),
  });
}
