import { createContext, use } from "react";
import { create } from "zustand";
import type { Anchor, Card, Column } from "@/api/types";
import { type DragKind, dragHandle } from "./DragSurface";

export type DragItem = { kind: "card"; card: Card; lane?: string } | { kind: "column"; column: Column };

export interface DropTarget {
  /** The column under the pointer. */
  columnId: number;
  /** A card when a card is dragged, a column when a column is. */
  anchor: Anchor;
  lane?: string;
}

/** The swimlane around a card, as the API names it. A card with two labels is in two, so its id alone is not a place. */
export const LaneContext = createContext<string | undefined>(undefined);

/** Kept outside React's tree, so that a moving pointer redraws only the two rows whose drop line changes. */
export const useDrag = create<{ item: DragItem | null; target: DropTarget | null }>(() => ({
  item: null,
  target: null,
}));

export const boardDrag: DragKind<DragItem> = {};

/** The props of an element that picks up `item`. */
export function useDragHandle(item: DragItem, enabled: boolean) {
  const lane = use(LaneContext);
  return dragHandle(boardDrag, item.kind === "card" ? { ...item, lane } : item, enabled);
}

/** The side of this card or column where the drop line is, if it is here. */
export function useDropEdge(kind: DragItem["kind"], id: number) {
  const lane = use(LaneContext);
  return useDrag(({ item, target }) => {
    if (item?.kind !== kind || target?.lane !== lane) return undefined;
    if (target?.anchor.before_id === id) return "before";
    return target?.anchor.after_id === id ? "after" : undefined;
  });
}
