import { ChevronDown } from "lucide-react";
import { use } from "react";
import { type ChoiceProps, Menu, MenuChoice } from "@/ui/overlays/Menu";
import { Button } from "./Button";
import { FormContext } from "./form-context";

type Props<Value extends string | number> = ChoiceProps<Value> & {
  variant?: "secondary" | "ghost";
  isDisabled?: boolean;
};

/** A button that shows the chosen option and opens a menu of the others. */
export function Select<Value extends string | number>({ variant = "ghost", isDisabled, ...choice }: Props<Value>) {
  const { noteEdit } = use(FormContext);
  const chosen = choice.options.find((option) => option.value === choice.value);
  const trigger = (
    <Button
      variant={variant}
      className="select"
      aria-label={`${choice.label}: ${chosen?.name}`}
      isDisabled={isDisabled}
    >
      {chosen?.mark}
      <span className="truncate">{chosen?.name}</span>
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger} placement="bottom start">
      <MenuChoice
        {...choice}
        onChange={(value) => {
          noteEdit();
          choice.onChange(value);
        }}
      />
    </Menu>
  );
}
