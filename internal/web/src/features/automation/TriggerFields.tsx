import { DaysInput, IdChoice, KindChoice, PriorityChoice, ValueChoice } from "./choices";
import { triggerKinds } from "./parts";
import type { Trigger } from "./rules";
import type { Things } from "./wording";

interface Props {
  things: Things;
  when: Trigger;
  onChange(when: Trigger): void;
}

export function TriggerFields(props: Props) {
  return (
    <>
      a card
      <KindChoice label="Trigger" kinds={triggerKinds(props.things)} part={props.when} onChange={props.onChange} />
      <Details {...props} />
    </>
  );
}

function Details({ things: { columns, labels, fields }, when, onChange }: Props) {
  const set =
    <Key extends keyof Trigger>(key: Key) =>
    (value: Trigger[Key]) =>
      onChange({ ...when, [key]: value });
  const column = { label: "Column", among: columns, value: when.column_id, onChange: set("column_id") };
  const field = fields.find(({ id }) => id === when.field_id);

  switch (when.type) {
    case "card.created":
    case "card.moved":
      return <IdChoice {...column} none="any column" />;
    case "card.stayed":
      return (
        <>
          <IdChoice {...column} /> for <DaysInput least={1} value={when.days} onChange={set("days")} /> days
        </>
      );
    case "card.labeled":
      return <IdChoice label="Label" among={labels} none="any" value={when.label_id} onChange={set("label_id")} />;
    case "card.priority_set":
      return <PriorityChoice none="any" value={when.priority} onChange={set("priority")} />;
    case "card.field_set":
      return (
        <>
          <IdChoice
            label="Field"
            among={fields}
            value={when.field_id}
            onChange={(field_id) => onChange({ type: when.type, field_id })}
          />
          {field && (
            <ValueChoice key={field.id} field={field} none="any value" value={when.value} onChange={set("value")} />
          )}
        </>
      );
    default:
      return null;
  }
}
