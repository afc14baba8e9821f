import { useId } from "react";

interface Props<Value> {
  label: string;
  options: readonly { value: Value; name: string; hint: string }[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A choice among a few options that each need a sentence. */
export function Radios<Value extends string>({ label, options, value, onChange }: Props<Value>) {
  const group = useId();
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      {options.map((option) => (
        <label key={option.value} className="radio">
          <input type="radio" name={group} checked={option.value === value} onChange={() => onChange(option.value)} />
          {option.name}
          <small>{option.hint}</small>
        </label>
      ))}
    </fieldset>
  );
}
