import type { CustomField } from "@/api/types";
import { Select } from "@/ui/controls/Select";
import { textsOf } from "@/ui/display/field-value";
import { priorities } from "@/ui/display/Priority";
import type { Kind } from "./parts";
import type { Trigger } from "./rules";
import { gone, type Named, valueInWords } from "./wording";

interface Choosing<Value> {
  value: Value | undefined;
  /** What having no value is called, if that is allowed. */
  none?: string;
  onChange(value: Value | undefined): void;
}

interface KindProps<Part extends { type: string }> {
  label: string;
  kinds: Kind<Part>[];
  part: Part;
  onChange(part: Part): void;
}

export function KindChoice<Part extends { type: string }>({ label, kinds, part, onChange }: KindProps<Part>) {
  function choose(type: string) {
    const fresh = kinds.find(({ value }) => value === type)?.fresh;
    if (fresh && type !== part.type) onChange(fresh);
  }
  const options = kinds.filter(({ value, fresh }) => fresh || value === part.type);
  return <Select<string> variant="secondary" label={label} options={options} value={part.type} onChange={choose} />;
}

export function IdChoice(props: Choosing<number> & { label: string; among: readonly Named[] }) {
  const { label, among, value = 0, none, onChange } = props;
  const options = [...(none ? [{ id: 0, name: none }] : []), ...among].map(({ id, name }) => ({ value: id, name }));
  if (!options.some((option) => option.value === value)) options.unshift({ value, name: value ? gone : "choose…" });
  return <Select variant="secondary" {...{ label, options, value }} onChange={(id) => onChange(id || undefined)} />;
}

export function PriorityChoice({ value, none = "none", onChange }: Choosing<NonNullable<Trigger["priority"]>>) {
  return (
    <Select
      variant="secondary"
      label="Priority"
      options={[...priorities, { value: "" as const, name: none }]}
      value={value ?? ""}
      onChange={(priority) => onChange(priority || undefined)}
    />
  );
}

export function DaysInput({ value, least, onChange }: Choosing<number> & { least: number }) {
  return (
    <input
      className="input rule-days"
      aria-label="Days"
      type="number"
      required
      min={least}
      max={3650}
      defaultValue={value}
      onChange={({ target }) => target.validity.valid && onChange(target.valueAsNumber)}
    />
  );
}

/** A custom field's value. Give it the field's id as its key. */
export function ValueChoice({ field, value, none = "", onChange }: Choosing<unknown> & { field: CustomField }) {
  if (field.type === "checkbox" || field.type === "select" || field.type === "multi_select") {
    const names = field.options.map(({ name }) => (field.type === "select" ? name : [name]));
    // The present value comes too, since a script may have given several options, or one may be gone.
    const values = new Map([...(field.type === "checkbox" ? [true, false] : names), value, undefined].map(worded));
    return (
      <Select
        variant="secondary"
        label="Value"
        options={[...values.keys()].map((words) => ({ value: words, name: words || none }))}
        value={valueInWords(value)}
        onChange={(words) => onChange(values.get(words))}
      />
    );
  }
  return (
    <input
      className="input rule-value"
      aria-label="Value"
      type={field.type}
      step="any"
      placeholder={none}
      defaultValue={textsOf(value)[0]}
      onChange={({ target }) =>
        onChange(target.value === "" ? undefined : field.type === "number" ? target.valueAsNumber : target.value)
      }
    />
  );
}

const worded = (value: unknown) => [valueInWords(value), value] as const;
