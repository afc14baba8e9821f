import { type ComponentType, createContext, type ReactNode } from "react";

export interface ChipProps {
  /** A card's key or, from an address, its board's id and its own key or id, as in 3:WEB-12. */
  name: string;
  /** What was typed, for a reader who cannot see the card. */
  children: ReactNode;
}

/** Draws the cards that a text names. A visitor has none, and so sees what was typed. */
export const CardChip = createContext<ComponentType<ChipProps> | null>(null);
