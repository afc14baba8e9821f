import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { canManage } from "@/api/boards";
import { importedPeopleQuery } from "@/api/imported-people";
import { useUser } from "@/api/session";
import type { Board, ImportedPerson } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Form } from "@/ui/controls/Form";
import { counted } from "@/ui/display/format";
import { Row, RowSection } from "@/ui/layout/Page";
import { confirmThen } from "@/ui/overlays/confirm";
import { Dialog } from "@/ui/overlays/Dialog";
import { Awaited, type Invite } from "./Awaited";
import { claimName, describeWork, type Matches, saveMatches } from "./matches";
import { People } from "./People";
import "./import.css";

/** For a board's list of members: an owner's way to match names, and each person's to claim their own. */
export function ImportedPeople({ board, invite }: { board: Board; invite: Invite }) {
  const me = useUser().id;
  const people = useQuery(importedPeopleQuery(board.id)).data ?? [];
  const [matching, setMatching] = useState(false);
  const mine = people.filter(({ user_id, comments, actions }) => user_id === me && comments + actions > 0);
  const claimable = board.role === "viewer" ? [] : mine;
  const manages = canManage(board) && people.length > 0;
  const unmatched = people.filter(({ user_id, cards }) => user_id === undefined || cards > 0).length;
  if (board.archived_at || (!manages && claimable.length === 0)) return null;

  return (
    <>
      <RowSection title="From the import" level={3}>
        {manages && (
          <Row name={unmatched > 0 ? `${counted(unmatched, "name")} to match` : "Every name is matched"}>
            <Button onPress={() => setMatching(true)}>Match people</Button>
          </Row>
        )}
        {claimable.map((person) => (
          <Claim key={person.name} boardId={board.id} person={person} />
        ))}
      </RowSection>
      {manages && <Awaited boardId={board.id} invite={invite} />}
      {matching && <MatchDialog board={board} people={people} onClose={() => setMatching(false)} />}
    </>
  );
}

function Claim({ boardId, person }: { boardId: number; person: ImportedPerson }) {
  const work = describeWork({ ...person, cards: 0 });
  const ask = () =>
    confirmThen({
      title: `Claim the work of “${person.name}”?`,
      consequence: `You become the author of ${work}, as the imported file has them. This cannot be undone.`,
      label: "Claim as mine",
      action: () => claimName(boardId, person.name),
    });
  return (
    <Row name={`Are you “${person.name}”?`} detail={work}>
      <Button aria-label={`Claim ${person.name}`} onPress={ask}>
        Claim
      </Button>
    </Row>
  );
}

function MatchDialog({ board, people, onClose }: { board: Board; people: ImportedPerson[]; onClose(): void }) {
  // A match whose cards were not all handed over is sent again.
  const [chosen, setChosen] = useState<Matches>(() =>
    Object.fromEntries(
      people.flatMap(({ name, user_id, cards }) =>
        board.members.filter(({ id }) => id === user_id && cards > 0).map((member) => [name, member]),
      ),
    ),
  );
  return (
    <Dialog title="Match people" shape="wide" onClose={onClose}>
      <Form
        submitLabel="Assign their cards"
        onSubmit={() => saveMatches(board.id, chosen).then(onClose)}
        onCancel={onClose}
      >
        <People people={people} known={board.members} chosen={chosen} onChoose={setChosen} />
        <p className="faint">Comments and history keep the imported name until the person claims it, under Members.</p>
      </Form>
    </Dialog>
  );
}
