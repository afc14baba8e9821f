import { useDraggable } from "@dnd-kit/core";
import { useId } from "react";
import { create } from "zustand";
import type { Anchor, Card, Column } from "@/api/types";

export type DragItem = { kind: "card"; card: Card } | { kind: "column"; column: Column };

export interface DropTarget {
  /** The column under the pointer. */
  columnId: number;
  /** A card when a card is dragged, a column when a column is. */
  anchor: Anchor;
}

/** Kept outside React's tree, so that a moving pointer redraws only the two rows whose drop line changes. */
export const useDrag = create<{ item: DragItem | null; target: DropTarget | null }>(() => ({
  item: null,
  target: null,
}));

/** The props of an element that picks up `item`. */
export function useDragHandle(item: DragItem, enabled: boolean) {
  const { setNodeRef, listeners } = useDraggable({ id: useId(), data: item, disabled: !enabled });
  return { ref: setNodeRef, ...listeners };
}

/** The side of this card or column where the drop line is, if it is here. */
export function useDropEdge(kind: DragItem["kind"], id: number) {
  return useDrag(({ item, target }) => {
    if (item?.kind !== kind) return undefined;
    if (target?.anchor.before_id === id) return "before";
    return target?.anchor.after_id === id ? "after" : undefined;
  });
}
