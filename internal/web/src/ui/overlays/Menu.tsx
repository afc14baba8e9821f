import { Check, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import {
  Menu as AriaMenu,
  MenuItem as AriaMenuItem,
  Header,
  type MenuItemProps,
  MenuSection,
  MenuTrigger,
  Popover,
  type PopoverProps,
} from "react-aria-components";
import { KeyHint } from "@/ui/keyboard/KeyHint";
import type { Shortcut } from "@/ui/keyboard/shortcuts";

export { Separator as MenuSeparator } from "react-aria-components";

interface MenuProps {
  /** The Button or IconButton that opens the menu, and names it. */
  trigger: ReactNode;
  placement?: PopoverProps["placement"];
  /** A sentence under the items. */
  note?: string;
  children: ReactNode;
}

export function Menu({ trigger, placement = "bottom end", note, children }: MenuProps) {
  return (
    <MenuTrigger>
      {trigger}
      <Popover className="popover" placement={placement} offset={4}>
        <AriaMenu className="menu">{children}</AriaMenu>
        {note && <p className="menu-note">{note}</p>}
      </Popover>
    </MenuTrigger>
  );
}

interface ItemProps extends Omit<MenuItemProps, "children"> {
  icon?: LucideIcon;
  /** Drawn in the icon's place. */
  mark?: ReactNode;
  shortcut?: Shortcut;
  children: string;
}

export function MenuItem({ icon: Icon, mark, shortcut, children, ...props }: ItemProps) {
  return (
    <AriaMenuItem {...props} className="menu-item" textValue={children}>
      {({ isSelected }) => (
        <>
          {Icon ? <Icon /> : mark}
          <span className="truncate">{children}</span>
          {shortcut && <KeyHint shortcut={shortcut} />}
          {isSelected && <Check />}
        </>
      )}
    </AriaMenuItem>
  );
}

export interface ChoiceProps<Value> {
  label: string;
  options: readonly { value: Value; name: string; mark?: ReactNode }[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A part of a menu where one option is ticked. */
export function MenuChoice<Value extends string | number>({ label, options, value, onChange }: ChoiceProps<Value>) {
  return (
    <MenuSection selectionMode="single" selectedKeys={[value]}>
      <Header>{label}</Header>
      {options.map((option) => (
        <MenuItem
          key={option.value}
          id={option.value}
          mark={option.mark}
          onAction={() => option.value !== value && onChange(option.value)}
        >
          {option.name}
        </MenuItem>
      ))}
    </MenuSection>
  );
}

export function optionsOf<Value extends string>(names: Record<Value, string>) {
  return (Object.keys(names) as Value[]).map((value) => ({ value, name: names[value] }));
}
