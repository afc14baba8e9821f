import { createContext, use } from "react";
import type { ShownView } from "@/api/cache/pending";
import type { Board } from "@/api/types";

export interface OpenBoard {
  board: Board;
  /** The board through the URL's filters and sort. */
  view: ShownView;
  /** The URL's filters and sort could not be read yet, so the view is still the one before. */
  outdated: boolean;
  /** Opens a card's dialog over the current page, or without an id closes it. */
  openCard(id?: number): void;
}

export const BoardContext = createContext<OpenBoard | null>(null);

/** The board that the current page belongs to. It is loaded, and its room is joined. */
export function useOpenBoard(): OpenBoard {
  const open = use(BoardContext);
  if (!open) throw new Error("useOpenBoard is for the pages of a board.");
  return open;
}
