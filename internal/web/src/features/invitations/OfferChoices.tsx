import { useQuery } from "@tanstack/react-query";
import { boardListQuery } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Role } from "@/api/types";
import { roleNames, startingRole } from "@/api/vocabulary";
import { Select } from "@/ui/controls/Select";
import { Row } from "@/ui/layout/Page";
import { optionsOf } from "@/ui/overlays/Menu";
import { teamChoicesQuery } from "./invitations";

export interface Place {
  board_id?: number;
  team_id?: number;
}

/** What an invitation gives. */
export interface Offer extends Place {
  role: Role;
  maintainer?: boolean;
  guest: boolean;
}

interface Props {
  place?: Place;
  offer: Offer;
  onChange(offer: Offer): void;
}

const accountNames = { member: "Colleague", guest: "Guest" };
const teamRoleNames = { member: "Member", maintainer: "Maintainer" };
const none = { value: 0, name: "None" };
const orNone = (things: { id: number; name: string }[]) => [
  none,
  ...things.map(({ id, name }) => ({ value: id, name })),
];

export function OfferChoices({ place, offer, onChange }: Props) {
  const { is_admin } = useUser();
  const boards = useQuery({ ...boardListQuery, enabled: !place }).data ?? [];
  const teams = useQuery({ ...teamChoicesQuery, enabled: !place }).data ?? [];

  const change = (part: Partial<Offer>) => onChange({ ...offer, ...part });
  // A guest is on no team.
  const changeAccount = (guest: boolean) =>
    change({ guest, team_id: undefined, role: guest && offer.role !== "viewer" ? startingRole(guest) : offer.role });

  return (
    <ul className="rows">
      {!place?.team_id && (
        <Row
          name={is_admin ? "Account" : "They join as guests"}
          detail={offer.guest ? "They see only their boards." : "They can make boards too."}
        >
          {is_admin && (
            <Select
              label="Account"
              options={optionsOf(accountNames)}
              value={offer.guest ? "guest" : "member"}
              onChange={(kind) => changeAccount(kind === "guest")}
            />
          )}
        </Row>
      )}
      {!place && !offer.guest && teams.length > 0 && (
        <Row name="Team">
          <Select
            label="Team"
            options={orNone(teams)}
            value={offer.team_id ?? none.value}
            onChange={(id) => change({ team_id: id || undefined })}
          />
        </Row>
      )}
      {offer.team_id && (
        <Row name="Role in the team">
          <Select
            label="Role in the team"
            options={optionsOf(teamRoleNames)}
            value={offer.maintainer ? "maintainer" : "member"}
            onChange={(role) => change({ maintainer: role === "maintainer" })}
          />
        </Row>
      )}
      {!place && (
        <Row name="Board">
          <Select
            label="Board"
            options={orNone(boards.filter((board) => board.role === "owner" && !board.archived_at))}
            value={offer.board_id ?? none.value}
            onChange={(id) => change({ board_id: id || undefined })}
          />
        </Row>
      )}
      {offer.board_id && (
        <Row name="Role">
          <Select
            label="Role"
            options={optionsOf(roleNames).filter(({ value }) => value !== "owner" || !offer.guest)}
            value={offer.role}
            onChange={(role) => change({ role })}
          />
        </Row>
      )}
    </ul>
  );
}
