import { ArrowRightLeft, Pencil, Tag, UserRound } from "lucide-react";
import { create } from "zustand";
import type { Card } from "@/api/types";

/** The lists that open over some cards. Each kind is also the name of its shortcut. */
export const cardMenus = [
  { kind: "moveTo", name: "Move to", icon: ArrowRightLeft },
  { kind: "label", name: "Labels", icon: Tag },
  { kind: "assign", name: "Assignees", icon: UserRound },
  { kind: "set", name: "Set", icon: Pencil },
] as const;

export type MenuKind = (typeof cardMenus)[number]["kind"] | "actions";

export interface OpenMenu {
  kind: MenuKind;
  cards: readonly Card[];
  /** A rectangle and not an element, since a new label can take the card off a filtered board. */
  at: DOMRect;
}

export const useCardMenu = create<{ menu?: OpenMenu }>(() => ({}));

export const openCardMenu = (kind: MenuKind, cards: readonly Card[], at: DOMRect) =>
  useCardMenu.setState({ menu: { kind, cards, at } });

export const closeCardMenu = () => useCardMenu.setState({ menu: undefined });
