import { useInfiniteQuery } from "@tanstack/react-query";
import { useState } from "react";
import { canEdit } from "@/api/boards";
import { useUser } from "@/api/session";
import { teamsQuery } from "@/api/teams";
import type { Board, SavedView, ViewSettings } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Radios } from "@/ui/controls/Radios";
import { Select } from "@/ui/controls/Select";
import { Row } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { type Audience, createView, editView } from "./requests";
import { useShowView } from "./use-open-view";

interface Props {
  board?: Board;
  /** The one to rename or share. Without it, the settings become a new view. */
  view?: SavedView;
  settings: ViewSettings;
  onClose(): void;
}

export function ViewDialog({ board, view, settings, onClose }: Props) {
  // Only what was chosen here is sent, so that a rename does not undo someone else's sharing.
  const [chosen, setChosen] = useState<Audience>({});
  const { shared = view?.shared, team_id = view?.team_id } = chosen;
  const show = useShowView();

  async function save(field: (name: string) => string) {
    const name = field("name").trim();
    if (view) await editView(view, { name, ...chosen });
    else show(await createView(board?.id, name, settings, chosen), { replace: true });
    onClose();
  }

  return (
    <Dialog title={view ? "Rename or share" : "Save as a new view"} onClose={onClose}>
      <Form submitLabel="Save" onSubmit={save} onCancel={onClose}>
        <Field
          label="Name"
          name="name"
          defaultValue={view?.name}
          required
          maxLength={200}
          autoComplete="off"
          autoFocus
        />
        {board && canEdit(board) && (
          <Radios
            label="Who sees it"
            options={boardAudiences}
            value={shared ? "shared" : "own"}
            onChange={(value) => setChosen({ shared: value === "shared" })}
          />
        )}
        {!board && <TeamChoice value={team_id ?? 0} onChange={(id) => setChosen({ team_id: id || null })} />}
      </Form>
    </Dialog>
  );
}

const boardAudiences = [
  { value: "own", name: "Only you", hint: "Nobody else sees it in their menu." },
  { value: "shared", name: "Everyone on the board", hint: "Its editors can change it." },
];

function TeamChoice({ value, onChange }: { value: number; onChange(teamId: number): void }) {
  const { data } = useInfiniteQuery({ ...teamsQuery(""), enabled: !useUser().is_guest });
  const teams = data?.pages.flatMap((page) => page.teams).filter((team) => team.is_member) ?? [];
  if (teams.length === 0) return null;
  const options = [{ value: 0, name: "Only you" }, ...teams.map(({ id, name }) => ({ value: id, name }))];
  return (
    <ul className="rows">
      <Row name="Who sees it" detail="In a team's view, each person sees only their own boards." wraps>
        <Select label="Who sees it" options={options} value={value} onChange={onChange} />
      </Row>
    </ul>
  );
}
