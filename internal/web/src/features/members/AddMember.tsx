import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { peopleQuery } from "@/api/people";
import type { Board } from "@/api/types";
import { startingRole } from "@/api/vocabulary";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { useDebounced } from "@/ui/controls/use-debounced";
import { Avatar } from "@/ui/display/Avatar";
import { handleOf } from "@/ui/display/handle";
import { Row, RowSection } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { setMember } from "./members";

export interface AddMemberProps {
  board: Board;
  /** The way in for people with no account, given what has been searched for. */
  invite(typed: string): ReactNode;
}

export function AddMember({ board, invite, children }: AddMemberProps & { children: ReactNode }) {
  const [typed, setTyped] = useState("");
  const q = useDebounced(typed.trim());
  return (
    <>
      <Field
        label="Add people"
        placeholder="Name, handle or whole email address"
        autoComplete="off"
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        autoFocus
      />
      {typed && q && <Candidates board={board} q={q} onAdded={() => setTyped("")} />}
      <div className="ways-to-add">
        {children}
        {invite(typed.trim())}
      </div>
    </>
  );
}

function Candidates({ board, q, onAdded }: { board: Board; q: string; onAdded(): void }) {
  const add = (userId: number, isGuest: boolean) =>
    attempt("Nobody was added", () => setMember(board.id, userId, startingRole(isGuest)).then(onAdded));
  return (
    <Loaded query={useQuery(peopleQuery(q))}>
      {(people) => {
        const outsiders = people.filter(({ id }) => !board.members.some((member) => member.id === id));
        return outsiders.length === 0 ? (
          <p className="faint">Nobody else matches.</p>
        ) : (
          <RowSection title="Not on this board" level={3}>
            {outsiders.map(({ id, name, handle, is_guest, picture_id }) => (
              <Row
                key={id}
                mark={<Avatar id={id} name={name} picture={picture_id} />}
                name={name}
                detail={handleOf({ handle, is_guest })}
              >
                <Button aria-label={`Add ${name}`} onPress={() => add(id, is_guest)}>
                  Add
                </Button>
              </Row>
            ))}
          </RowSection>
        );
      }}
    </Loaded>
  );
}
