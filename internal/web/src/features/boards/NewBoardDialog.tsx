import { useQuery } from "@tanstack/react-query";
import { useNavigate } from "@tanstack/react-router";
import { LayoutTemplate } from "lucide-react";
import { useState } from "react";
import { createBoard } from "@/api/boards";
import { inLocalZone } from "@/api/time-zones";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { Dialog } from "@/ui/overlays/Dialog";
import { boardTemplatesQuery, copyBoard } from "./copies";
import { basic, starters } from "./starters";

export function NewBoardDialog({ onClose }: { onClose(): void }) {
  const navigate = useNavigate();
  const { data: templates = [] } = useQuery(boardTemplatesQuery);
  // A starter's name, or a template's id.
  const [start, setStart] = useState<string | number>(basic.name);
  const [with_cards, setWithCards] = useState(true);
  const template = templates.find(({ id }) => id === start);
  const { name: starterName, columns } = starters.find(({ name }) => name === start) ?? basic;

  async function create(name: string) {
    const board = await (template
      ? inLocalZone((time_zone) => copyBoard({ board_id: template.id, name, with_cards, time_zone }))
      : createBoard(name, columns));
    await navigate({ to: "/boards/$boardId", params: { boardId: board.id } });
  }

  return (
    <Dialog title="New board" onClose={onClose}>
      <Form submitLabel="Create board" onSubmit={(field) => create(field("name").trim())} onCancel={onClose}>
        <Field label="Name" name="name" autoComplete="off" required autoFocus />
        <fieldset className="field">
          <legend>Start from</legend>
          <Select<string | number>
            label="Start from"
            variant="secondary"
            options={[
              ...starters.map(({ name }) => ({ value: name, name })),
              ...templates.map(({ id, name }) => ({ value: id, name, mark: <LayoutTemplate /> })),
            ]}
            value={template?.id ?? starterName}
            onChange={setStart}
          />
          <small>
            {template
              ? template.description || "A copy of that board, with you as its only member."
              : `${columns.map(({ name }) => name).join(", ")}. You can change them.`}
          </small>
        </fieldset>
        {template && <Checkbox label="With its cards" checked={with_cards} onChange={setWithCards} />}
      </Form>
    </Dialog>
  );
}
