import { Select } from "@/ui/controls/Select";
import { DaysInput, IdChoice, KindChoice, PriorityChoice, ValueChoice } from "./choices";
import { actionKinds, assignable } from "./parts";
import type { Action } from "./rules";
import { dateNames, gone, type Things } from "./wording";

interface Props {
  things: Things;
  action: Action;
  /** Whether the clock sets the rule off, and so no person does. */
  timed: boolean;
  onChange(action: Action): void;
}

export function ActionFields(props: Props) {
  return (
    <>
      <KindChoice label="Action" kinds={actionKinds(props.things)} part={props.action} onChange={props.onChange} />
      <Details {...props} />
    </>
  );
}

function Details(props: Props) {
  const { things, action, timed, onChange } = props;
  const set =
    <Key extends keyof Action>(key: Key) =>
    (value: Action[Key]) =>
      onChange({ ...action, [key]: value });
  const person = { label: "Person", among: things.members, value: action.user_id, onChange: set("user_id") };
  const field = things.fields.find(({ id }) => id === action.field_id);

  switch (action.type) {
    case "move":
      return <IdChoice label="Column" among={things.columns} value={action.column_id} onChange={set("column_id")} />;
    case "assign":
      return <IdChoice {...person} among={assignable(things)} none={timed ? undefined : "whoever did it"} />;
    case "unassign":
      return <IdChoice {...person} none="everyone" />;
    case "label":
    case "unlabel":
      return <IdChoice label="Label" among={things.labels} value={action.label_id} onChange={set("label_id")} />;
    case "set_priority":
      return <PriorityChoice value={action.priority} onChange={set("priority")} />;
    case "set_date":
      return <DateDetails {...props} />;
    case "set_field":
      return (
        <>
          <IdChoice
            label="Field"
            among={things.fields.filter((other) => other.type !== "date" || other === field)}
            value={action.field_id}
            onChange={(field_id) => onChange({ type: action.type, field_id })}
          />
          to
          {field && (
            <ValueChoice key={field.id} field={field} none="nothing" value={action.value} onChange={set("value")} />
          )}
        </>
      );
    case "comment":
      return (
        <textarea
          className="input rule-comment"
          aria-label="Comment"
          placeholder="Markdown and @mentions work here."
          required
          maxLength={5000}
          value={action.body}
          onChange={({ target }) => set("body")(target.value)}
        />
      );
    case "add_checklist":
      return (
        <IdChoice label="Template" among={things.templates} value={action.template_id} onChange={set("template_id")} />
      );
    case "archive":
      return null;
  }
}

const whens = [
  { value: "today", name: "to today" },
  { value: "later", name: "to today plus" },
  { value: "none", name: "to nothing" },
] as const;
const daysFor = { today: 0, later: 7, none: undefined };

function DateDetails({ things, action, onChange }: Props) {
  const { type, date, field_id, days } = action;
  const dates: { value: NonNullable<Action["date"]> | number; name: string }[] = [
    { value: "due_date", name: dateNames.due_date },
    { value: "start_date", name: dateNames.start_date },
    ...things.fields.filter((field) => field.type === "date").map(({ id, name }) => ({ value: id, name })),
  ];
  const value = date ?? field_id ?? 0;
  if (!dates.some((option) => option.value === value)) dates.unshift({ value, name: gone });
  return (
    <>
      <Select
        variant="secondary"
        label="Date"
        options={dates}
        value={value}
        onChange={(picked) => onChange({ type, days, [typeof picked === "number" ? "field_id" : "date"]: picked })}
      />
      <Select
        variant="secondary"
        label="Day"
        options={whens}
        value={days === undefined ? "none" : days === 0 ? "today" : "later"}
        onChange={(picked) => onChange({ ...action, days: picked === "later" && days ? days : daysFor[picked] })}
      />
      {Boolean(days) && (
        <>
          <DaysInput least={1} value={days} onChange={(later) => onChange({ ...action, days: later })} /> days
        </>
      )}
    </>
  );
}
