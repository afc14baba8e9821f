import { useQuery } from "@tanstack/react-query";
import { boardListQuery } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Role } from "@/api/types";
import { roleNames } from "@/api/vocabulary";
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
  guest: boolean;
}

interface Props {
  place?: Place;
  offer: Offer;
  onChange(offer: Offer): void;
}

const accountNames = { member: "Colleague", guest: "Guest" };
const none = { value: 0, name: "None" };
const orNone = (things: { id: number; name: string }[]) => [
  none,
  ...things.map(({ id, name }) => ({ value: id, name })),
];

export function OfferChoices({ place, offer, onChange }: Props) {
  const { is_admin } = useUser();
  const boards = useQuery({ ...boardListQuery, enabled: !place }).data ?? [];
  const teams = useQuery({ ...teamChoicesQuery, enabled: !place }).data ?? [];
  if (place?.team_id) return null;

  function change(part: Partial<Offer>) {
    const next = { ...offer, ...part };
    // A guest owns no board, and is on no team.
    onChange(next.guest ? { ...next, team_id: undefined, role: next.role === "owner" ? "editor" : next.role } : next);
  }

  return (
    <ul className="rows">
      <Row
        name={is_admin ? "Account" : "They join as guests"}
        detail={offer.guest ? "A guest sees only their boards." : "A colleague can make and find boards."}
      >
        {is_admin && (
          <Select
            label="Account"
            options={optionsOf(accountNames)}
            value={offer.guest ? "guest" : "member"}
            onChange={(kind) => change({ guest: kind === "guest" })}
          />
        )}
      </Row>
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
