import { useQuery } from "@tanstack/react-query";
import { ChevronDown, CircleDashed, MailPlus } from "lucide-react";
import { useState } from "react";
import { peopleQuery } from "@/api/people";
import type { ImportedPerson, Person } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { PickerList, type PickerRow } from "@/ui/controls/PickerList";
import { useDebounced } from "@/ui/controls/use-debounced";
import { Avatar } from "@/ui/display/Avatar";
import { handleOf } from "@/ui/display/handle";
import { Popup } from "@/ui/overlays/Popup";
import type { Match } from "./matches";

interface Props {
  person: ImportedPerson;
  match: Match;
  onChoose(match: Match): void;
}

const isAddress = (text: string) => /^[^\s@,;<>]+@[^\s@,;<>]+\.[^\s@,;<>]+$/.test(text);

function looksOf(match: Match) {
  if (match === null) return { name: "Name only", mark: <CircleDashed /> };
  if (typeof match === "string") return { name: `Invite ${match}`, mark: <MailPlus /> };
  return { name: match.name, mark: <Avatar id={match.id} name={match.name} picture={match.picture_id} /> };
}

export function AccountPicker({ person, match, onChoose }: Props) {
  const label = `Account for ${person.name}`;
  const { name, mark } = looksOf(match);
  const trigger = (
    <Button variant="ghost" className="select" aria-label={`${label}: ${name}`}>
      {mark}
      <span className="truncate">{name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Popup trigger={trigger} label={label}>
      {(close) => (
        <Accounts
          label={label}
          person={person}
          onChoose={(picked) => {
            onChoose(picked);
            close();
          }}
        />
      )}
    </Popup>
  );
}

function Accounts({ label, person, onChoose }: Omit<Props, "match"> & { label: string }) {
  const [typed, setTyped] = useState("");
  const sought = typed.trim();
  const q = useDebounced(sought);
  const search = useQuery(peopleQuery(q));
  const suggestion = sought ? undefined : person.suggestion;
  const found = (search.data ?? []).filter(({ id }) => id !== suggestion?.id);
  const address = sought ? found.length === 0 && sought : !suggestion && (person.email ?? person.name);

  const row = (key: PickerRow["key"], match: Match): PickerRow => ({
    key,
    ...looksOf(match),
    pick: () => onChoose(match),
  });
  const accountRow = (account: Person) => ({ ...row(account.id, account), detail: handleOf(account) });
  const rows = [
    ...(suggestion ? [{ ...accountRow(suggestion), detail: `${handleOf(suggestion)} · suggested` }] : []),
    ...(address && isAddress(address) ? [row("invite", address)] : []),
    ...(sought ? [] : [row("nobody", null)]),
    ...found.map(accountRow),
  ];
  return (
    <PickerList
      label={label}
      placeholder="Name or email address"
      typed={typed}
      onType={setTyped}
      rows={rows}
      note={search.error?.message ?? (rows.length === 0 ? "Type a whole address to invite someone." : undefined)}
      stale={q !== sought || search.isPlaceholderData}
    />
  );
}
