import type { CustomField } from "@/api/types";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { textsOf } from "@/ui/display/field-value";
import { Choice, Choices } from "./Choice";

interface Props {
  field: CustomField;
  value: unknown;
  onChange(value: unknown): void;
}

/** A template's value for a custom field. Null clears it. */
export function TemplateValue({ field: { id, name: label, type, ...field }, value, onChange }: Props) {
  const options = field.options.map(({ name }) => ({ value: name, name }));
  const texts = textsOf(value);
  switch (type) {
    case "checkbox":
      return <Checkbox label={label} checked={value === true} onChange={(checked) => onChange(checked || null)} />;
    case "multi_select":
      return <Choices label={label} options={options} value={texts} onChange={onChange} />;
    case "select":
      return (
        <Choice
          label={label}
          options={[{ value: "", name: "None" }, ...options]}
          value={texts[0] ?? ""}
          onChange={(name) => onChange(name || null)}
        />
      );
    default:
      return (
        <Field
          {...{ label, type }}
          name={`fields.${id}`}
          step="any"
          autoComplete="off"
          defaultValue={texts[0]}
          onChange={({ target: { value } }) =>
            onChange(value === "" ? null : type === "number" ? Number(value) : value)
          }
        />
      );
  }
}
