import { type ReactNode, use, useRef } from "react";
import { useMenuTrigger } from "react-aria/useMenu";
import { ButtonContext, type PopoverProps } from "react-aria-components";
import { useMenuTriggerState } from "react-stately/useMenuTriggerState";
import { NotFetchedDialog } from "@/ui/layout/on-demand";
import { preloaded } from "@/ui/layout/preloaded";
import { type ItemProps, MenuParts } from "./menu-parts";

const MenuPopover = preloaded(async () => (await import("./MenuList")).MenuPopover, NotFetchedDialog);

interface MenuProps {
  /** The Button or IconButton that opens the menu, and names it. */
  trigger: ReactNode;
  placement?: PopoverProps["placement"];
  /** A sentence under the items. */
  note?: string;
  children: ReactNode;
}

/** React Aria's own MenuTrigger would bring all of a menu's code to the first screen. */
export function Menu({ trigger, placement = "bottom end", ...content }: MenuProps) {
  const ref = useRef<HTMLButtonElement>(null);
  const state = useMenuTriggerState({});
  const { menuTriggerProps, menuProps } = useMenuTrigger<unknown>({}, state, ref);
  return (
    <>
      <ButtonContext value={{ ...menuTriggerProps, ref }}>{trigger}</ButtonContext>
      {state.isOpen && (
        <MenuPopover {...content} list={menuProps} placement={placement} triggerRef={ref} onClose={state.close} />
      )}
    </>
  );
}

export function MenuItem(props: ItemProps) {
  const { Item } = use(MenuParts);
  return <Item {...props} />;
}

export function MenuSeparator() {
  const { Separator } = use(MenuParts);
  return <Separator />;
}

export interface ChoiceProps<Value> {
  label: string;
  options: readonly { value: Value; name: string; mark?: ReactNode }[];
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** A part of a menu where one option is ticked. */
export function MenuChoice<Value extends string | number>({ label, options, value, onChange }: ChoiceProps<Value>) {
  const { Section } = use(MenuParts);
  return (
    <Section label={label} selected={value}>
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
    </Section>
  );
}

export function optionsOf<Value extends string>(names: Record<Value, string>) {
  return (Object.keys(names) as Value[]).map((value) => ({ value, name: names[value] }));
}
