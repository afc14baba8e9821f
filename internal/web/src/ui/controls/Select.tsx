import { ChevronDown } from "lucide-react";
import { use } from "react";
import { type ChoiceProps, Menu, MenuChoice } from "@/ui/overlays/Menu";
import { Popup } from "@/ui/overlays/Popup";
import { Button } from "./Button";
import { FormContext } from "./form-context";
import { type PickerOption, TickList } from "./Picker";

interface Props<Value> extends ChoiceProps<Value> {
  options: readonly PickerOption<Value>[];
  variant?: "secondary" | "ghost";
  isDisabled?: boolean;
  /** By default, once there are too many options to look through. */
  searchable?: boolean;
}

const mostWithoutSearch = 30;

/** A button that shows the chosen option and opens a menu of the others. */
export function Select<Value extends string | number>(props: Props<Value>) {
  const { label, options, value, onChange, variant = "ghost", isDisabled } = props;
  const { searchable = options.length > mostWithoutSearch } = props;
  const { noteEdit } = use(FormContext);
  const chosen = options.find((option) => option.value === value);
  const trigger = (
    <Button variant={variant} className="select" aria-label={`${label}: ${chosen?.name}`} isDisabled={isDisabled}>
      {chosen?.mark}
      <span className="truncate">{chosen?.name}</span>
      <ChevronDown />
    </Button>
  );
  return searchable ? (
    <Popup trigger={trigger} label={label}>
      {(close) => (
        <TickList
          label={label}
          options={options}
          selected={[value]}
          onToggle={(picked) => {
            if (picked !== value) onChange(picked);
            close();
          }}
        />
      )}
    </Popup>
  ) : (
    <Menu trigger={trigger} placement="bottom start">
      <MenuChoice
        {...{ label, options, value }}
        onChange={(picked) => {
          noteEdit();
          onChange(picked);
        }}
      />
    </Menu>
  );
}
