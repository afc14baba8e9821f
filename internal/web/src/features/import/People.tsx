import { useState } from "react";
import type { ImportedPerson } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { counted, formatCount } from "@/ui/display/format";
import { AccountPicker } from "./AccountPicker";
import { Mapping, Mappings } from "./Mappings";
import { type Account, describeWork, type Matches, savedMatch } from "./matches";

interface Props {
  people: ImportedPerson[];
  /** The accounts that may be matched already. */
  known: readonly Account[];
  chosen: Matches | undefined;
  onChoose(chosen: Matches): void;
}

const shownAtFirst = 20;

/** A suggestion gives someone the board, so it counts only once it is accepted. */
export function People({ people, known, chosen = {}, onChoose }: Props) {
  const [showingAll, showAll] = useState(false);
  const isChosen = ({ name }: ImportedPerson) => Object.hasOwn(chosen, name);
  const matchOf = (person: ImportedPerson) =>
    isChosen(person) ? (chosen[person.name] ?? null) : savedMatch(person, known);
  const open = people.filter((person) => person.suggestion && !isChosen(person) && person.user_id === undefined);
  const shown = people.filter((person, place) => showingAll || place < shownAtFirst || person.suggestion);
  const accept = () =>
    onChoose({ ...chosen, ...Object.fromEntries(open.map(({ name, suggestion }) => [name, suggestion ?? null])) });

  const footer = (
    <>
      {open.length > 0 && <Button onPress={accept}>Accept {counted(open.length, "suggestion")}</Button>}
      {shown.length < people.length && (
        <Button variant="ghost" onPress={() => showAll(true)}>
          Show {formatCount(people.length - shown.length)} more
        </Button>
      )}
    </>
  );
  return (
    <Mappings title="People" hint="Whoever you choose joins the board, and gets the cards." footer={footer}>
      {shown.map((person) => (
        <Mapping
          key={person.name}
          name={person.name}
          detail={[
            open.includes(person) && `Suggested: ${person.suggestion?.name}`,
            describeWork(person),
            person.email ?? person.username,
          ]
            .filter(Boolean)
            .join(" · ")}
        >
          <AccountPicker
            person={person}
            match={matchOf(person)}
            onChoose={(match) => onChoose({ ...chosen, [person.name]: match })}
          />
        </Mapping>
      ))}
    </Mappings>
  );
}
