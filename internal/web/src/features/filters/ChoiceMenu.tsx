import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Menu, MenuChoice, optionsOf } from "@/ui/overlays/Menu";
import { FilterButton } from "./FilterButton";

interface Props<Value extends string> {
  label: string;
  icon: LucideIcon;
  /** The label of the option that chooses nothing, which leaves nothing in the URL. */
  unset: string;
  names: Record<Value, string>;
  value: NoInfer<Value> | undefined;
  note?: string;
  reversed?: boolean;
  /** Items above the options. */
  children?: ReactNode;
  onChange(value: NoInfer<Value> | undefined): void;
}

export function ChoiceMenu<Value extends string>(props: Props<Value>) {
  const { label, icon, unset, names, value, note, reversed, children, onChange } = props;
  return (
    <Menu
      trigger={<FilterButton label={label} icon={icon} chosen={value && names[value]} reversed={reversed} />}
      placement="bottom start"
      note={note}
    >
      {children}
      <MenuChoice<Value | "unset">
        label={label}
        options={[{ value: "unset", name: unset }, ...optionsOf(names)]}
        value={value ?? "unset"}
        onChange={(next) => onChange(next === "unset" ? undefined : next)}
      />
    </Menu>
  );
}
