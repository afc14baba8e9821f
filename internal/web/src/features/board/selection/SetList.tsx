import { useState } from "react";
import type { CardEdit } from "@/api/cache/flat";
import { editManyAtOnce } from "@/api/live/edits";
import { parseTyped } from "@/api/typed-value";
import type { Board, Card, CustomField } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { DateChoices } from "@/ui/controls/DatePicker";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { TickList } from "@/ui/controls/Picker";
import { PickerList, type PickerRow } from "@/ui/controls/PickerList";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { foldText, nameCards } from "@/ui/display/format";
import { priorities } from "@/ui/display/Priority";
import { attempt, toast } from "@/ui/overlays/toasts";

interface Props {
  board: Board;
  cards: readonly Card[];
  onPick(set: () => void): void;
}

const dateNames = { start_date: "Start date", due_date: "Due date" };

type Subject = "priority" | keyof typeof dateNames | CustomField;

const nameOf = (subject: Subject) =>
  typeof subject === "string" ? { priority: "Priority", ...dateNames }[subject] : subject.name;

/** Gives some cards one priority, date or value of a field: first which, and then to what. */
export function SetList({ board, cards, onPick }: Props) {
  const [subject, setSubject] = useState<Subject>();
  if (!subject) {
    const subjects: Subject[] = ["priority", "start_date", "due_date", ...board.fields];
    const rows = subjects.map((one, key) => ({ key, name: nameOf(one), pick: () => setSubject(one) }));
    return <Choices key="subject" label="Set" rows={rows} />;
  }

  const name = nameOf(subject);
  const send = (edit: CardEdit) =>
    onPick(() =>
      attempt(`${name} was not changed`, async () => {
        await editManyAtOnce(board.id, cards, edit);
        toast({ title: `${name} changed on ${nameCards(cards)}` });
      }),
    );
  if (subject === "priority") {
    const rows = [
      ...priorities.map(({ value, name, icon: Icon }) => ({
        key: value,
        name,
        mark: <Icon />,
        pick: () => send({ priority: value }),
      })),
      { key: "none", name: "No priority", pick: () => send({ priority: null }) },
    ];
    return <Choices label={name} rows={rows} />;
  }
  if (typeof subject === "string") return <Day today={board.today} onSet={(date) => send({ [subject]: date })} />;

  const Control = controls[subject.type];
  return <Control field={subject} today={board.today} onSet={(value) => send({ fields: { [subject.id]: value } })} />;
}

interface ControlProps {
  field: CustomField;
  today: string;
  onSet(value: unknown): void;
}

const controls = { text: Typed, number: Typed, url: Typed, date: Day, checkbox: One, select: One, multi_select: Many };

function Choices({ label, rows }: { label: string; rows: readonly PickerRow[] }) {
  const [typed, setTyped] = useState("");
  const found = rows.filter(({ name }) => foldText(name).includes(foldText(typed.trim())));
  const note = found.length === 0 ? "Nothing matches." : undefined;
  return (
    <PickerList label={label} placeholder={`${label}…`} typed={typed} onType={setTyped} rows={found} note={note} />
  );
}

function Day({ today, onSet }: { today: string; onSet(date: string | null): void }) {
  // With no draft, leaving sets nothing: many cards change only when that is asked for.
  return <DateChoices value={null} today={today} draft={[null, () => {}]} removable onChange={onSet} />;
}

function One({ field, onSet }: ControlProps) {
  const values: [string, unknown][] =
    field.type === "checkbox"
      ? [
          ["Yes", true],
          ["No", null],
        ]
      : [...field.options.map(({ name }): [string, unknown] => [name, name]), ["None", null]];
  return (
    <Choices label={field.name} rows={values.map(([name, value], key) => ({ key, name, pick: () => onSet(value) }))} />
  );
}

function Many({ field, onSet }: ControlProps) {
  const [chosen, setChosen] = useState<readonly string[]>([]);
  return (
    <>
      <TickList
        label={field.name}
        options={field.options.map(({ name }) => ({ value: name, name }))}
        selected={chosen}
        onToggle={(name, on) => setChosen(on ? [...chosen, name] : chosen.filter((other) => other !== name))}
      />
      <div className="popup-footer">
        <Button variant="ghost" onPress={() => onSet(chosen.length > 0 ? chosen : null)}>
          {chosen.length > 0 ? "Set to just these" : "Clear"}
        </Button>
      </div>
    </>
  );
}

function Typed({ field, onSet }: ControlProps) {
  const [typed, setTyped] = useState("");
  return (
    <div className="set-form">
      <Form submitLabel={typed.trim() ? "Set" : "Clear"} onSubmit={async () => onSet(parseTyped(field, typed.trim()))}>
        <Field
          ref={useAutoFocus()}
          label={field.name}
          name="value"
          autoComplete="off"
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
      </Form>
    </div>
  );
}
