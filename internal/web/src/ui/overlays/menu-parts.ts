import type { LucideIcon } from "lucide-react";
import { type ComponentType, createContext, type ReactNode } from "react";
import type { MenuItemProps } from "react-aria-components";
import type { Shortcut } from "@/ui/keyboard/shortcuts";

export interface ItemProps extends Omit<MenuItemProps, "children"> {
  icon?: LucideIcon;
  /** Drawn in the icon's place. */
  mark?: ReactNode;
  shortcut?: Shortcut;
  /** A second line, which describes the item. */
  detail?: string;
  children: string;
}

export interface SectionProps {
  label: string;
  selected: string | number;
  children: ReactNode;
}

interface Parts {
  Item: ComponentType<ItemProps>;
  Section: ComponentType<SectionProps>;
  Separator: ComponentType;
}

const nothing = () => null;

/** An open menu hands its items the code that draws them, so that a closed one needs none of it. */
export const MenuParts = createContext<Parts>({ Item: nothing, Section: nothing, Separator: nothing });
