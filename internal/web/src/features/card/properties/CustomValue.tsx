import { ExternalLink } from "lucide-react";
import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import { addOption } from "@/api/fields";
import { parseTyped, safeAddress } from "@/api/typed-value";
import type { Card, CustomField } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { InlineInput } from "@/ui/controls/InlineInput";
import { TickList } from "@/ui/controls/Picker";
import { textsOf } from "@/ui/display/field-value";
import { LabelChip } from "@/ui/display/LabelChip";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { DateValue } from "./DateValue";
import { Value, ValueButton } from "./Property";

type Props = FieldProps<Card> & { field: CustomField };

const controls = {
  text: Typed,
  number: Typed,
  url: Typed,
  date: Day,
  checkbox: Tick,
  select: Choice,
  multi_select: Choice,
};

export function CustomValue(props: Props) {
  const Control = controls[props.field.type];
  return <Control {...props} />;
}

function useValue({ card, field }: Props) {
  const [values, change] = useField(card, "fields", `${field.name} was not changed`);
  const set = (value: unknown) =>
    change(
      (values) => ({ ...values, [field.id]: value }),
      () => editCard(card.id, { fields: { [field.id]: value } }),
    );
  return [values[field.id], set] as const;
}

function Typed({ card, field, editable }: Props) {
  const [text = ""] = textsOf(card.fields[field.id]);
  const draft = useDraft<string>(`card.${card.id}.field.${field.id}`);
  const href = field.type === "url" && safeAddress(text);
  return (
    <>
      {editable ? (
        <InlineInput
          label={field.name}
          placeholder="Empty"
          value={text}
          draft={draft}
          failure={`${field.name} was not saved`}
          onSave={async (typed) => editCard(card.id, { fields: { [field.id]: parseTyped(field, typed) } })}
        />
      ) : (
        <Value>{text}</Value>
      )}
      {href && (
        <a
          className="button icon-button"
          href={href}
          target="_blank"
          rel="noreferrer"
          aria-label={`Open ${field.name}`}
        >
          <ExternalLink />
        </a>
      )}
    </>
  );
}

function Day(props: Props) {
  const { board, card, field, editable } = props;
  const [value, set] = useValue(props);
  return (
    <DateValue
      name={field.name}
      prompt={`Set ${field.name}`}
      draftKey={`card.${card.id}.field.${field.id}`}
      date={textsOf(value)[0] ?? null}
      today={board.today}
      editable={editable}
      onChange={set}
    />
  );
}

function Tick(props: Props) {
  const [value, set] = useValue(props);
  if (!props.editable) return <Value>{value ? "Yes" : "No"}</Value>;
  return (
    <label className="card-fact card-value">
      <input
        type="checkbox"
        aria-label={props.field.name}
        checked={value === true}
        onChange={({ target }) => set(target.checked || null)}
      />
    </label>
  );
}

function Choice(props: Props) {
  const { board, field, editable } = props;
  const [value, set] = useValue(props);
  const chosen = textsOf(value);
  const chips = chosen.map((name) => <LabelChip key={name} name={name} color="gray" />);
  if (!editable) return <Value>{chosen.length > 0 && chips}</Value>;

  const trigger = (
    <ValueButton name={field.name} words={chosen.join(", ")} prompt={`Choose ${field.name}`}>
      {chips}
    </ValueButton>
  );
  return (
    <Popup label={field.name} trigger={trigger}>
      {(close) => {
        function toggle(name: string, on: boolean) {
          if (field.type === "multi_select")
            return set(on ? [...chosen, name] : chosen.filter((other) => other !== name));
          close();
          set(on ? name : null);
        }
        const create = (name: string) =>
          attempt(`The option “${name}” was not added`, async () =>
            toggle((await addOption(board.id, field.id, name)).name, true),
          );
        return (
          <TickList
            label={field.name}
            options={field.options.map(({ name }) => ({ value: name, name }))}
            selected={chosen}
            onToggle={toggle}
            onCreate={create}
            empty="This field has no options yet. Type a name to create one."
          />
        );
      }}
    </Popup>
  );
}
