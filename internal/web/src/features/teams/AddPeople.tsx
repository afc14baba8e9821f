import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { UserPlus } from "lucide-react";
import { useState } from "react";
import { mostPeopleFound, peopleQuery } from "@/api/people";
import type { Team } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { peopleOptions } from "@/ui/controls/Picker";
import { PickerList } from "@/ui/controls/PickerList";
import { useDebounced } from "@/ui/controls/use-debounced";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { setTeamMember, teamMembersQuery } from "./teams";

export function AddPeople({ team }: { team: Team }) {
  const trigger = (
    <Button variant="primary" icon={UserPlus}>
      Add people
    </Button>
  );
  return (
    <Popup trigger={trigger} label="Add people">
      {() => <Candidates team={team} />}
    </Popup>
  );
}

/** It stays open, and those who were added stay listed with a tick, so that a double click adds nobody else. */
function Candidates({ team }: { team: Team }) {
  const [typed, setTyped] = useState("");
  const [added, setAdded] = useState<number[]>([]);
  const q = useDebounced(typed.trim());
  const people = useQuery(peopleQuery(q));
  const members = useInfiniteQuery(teamMembersQuery(team.id, q)).data?.pages.flatMap((page) => page.members);

  async function add(id: number) {
    await setTeamMember(team.id, id);
    setAdded((ids) => [...ids, id]);
  }

  const rows = peopleOptions(people.data?.filter((person) => !person.is_guest) ?? []).map(
    ({ value: id, ...option }) => {
      const ticked = added.includes(id) || members?.some((member) => member.id === id) === true;
      return { ...option, key: id, ticked, pick: () => ticked || attempt("Nobody was added", () => add(id)) };
    },
  );
  const none = people.data && rows.length === 0 ? "Nobody matches. Guests cannot be on teams." : undefined;
  const more = people.data?.length === mostPeopleFound ? "Type to search the rest." : undefined;
  return (
    <PickerList
      label="People"
      placeholder="Name, handle or whole email address"
      typed={typed}
      onType={setTyped}
      rows={rows}
      stale={q !== typed.trim() || people.isPlaceholderData}
      note={people.error?.message ?? more ?? none}
    />
  );
}
