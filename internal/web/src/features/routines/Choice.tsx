import { ChevronDown } from "lucide-react";
import { use } from "react";
import { Button } from "@/ui/controls/Button";
import { FormContext } from "@/ui/controls/form-context";
import { Picker, type PickerOption } from "@/ui/controls/Picker";
import { Select } from "@/ui/controls/Select";

interface Props<Value, Chosen> {
  label: string;
  options: readonly PickerOption<Value>[];
  value: Chosen;
  onChange(value: NoInfer<Chosen>): void;
}

/** A menu fires no change event, so the form is told that it has something to lose. */
function useNoted<Chosen>(onChange: (value: Chosen) => void) {
  const { noteEdit } = use(FormContext);
  return (value: Chosen) => {
    noteEdit();
    onChange(value);
  };
}

/** A form's field for one option. A value that is no longer among them asks for another. */
export function Choice<Value extends string | number>({ label, options, value, onChange }: Props<Value, Value>) {
  const change = useNoted(onChange);
  const offered = options.some((option) => option.value === value) ? options : [{ value, name: "Choose…" }, ...options];
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <Select variant="secondary" label={label} options={offered} value={value} onChange={change} />
    </fieldset>
  );
}

/** A form's field for any number of options. */
export function Choices<Value extends string | number>({ label, options, value, onChange }: Props<Value, Value[]>) {
  const change = useNoted(onChange);
  const names = options.flatMap((option) => (value.includes(option.value) ? option.name : [])).join(", ") || "None";
  const trigger = (
    <Button className="select" aria-label={`${label}: ${names}`}>
      <span className="truncate">{names}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <Picker
        {...{ label, options, trigger }}
        selected={value}
        onToggle={(picked, ticked) => change(ticked ? [...value, picked] : value.filter((other) => other !== picked))}
      />
    </fieldset>
  );
}
