import type { MouseEvent } from "react";
import type { Card } from "@/api/types";
import { useDrag } from "@/features/board/drag/drag-state";
import { selectRange, toggleSelected, useSelection, withSelection } from "@/features/board/selection/selection";
import { openCardMenu } from "./card-menu";
import { listAround } from "./drawn-lists";

/** The props of a card's button: a click opens it, or selects it with a modifier, and a right click has a menu. */
export function useCardClicks(card: Card, editable: boolean, onOpen: (id: number) => void) {
  // A card is a toggle button only while clicking it toggles, or while it is on.
  const pressed = useSelection(({ ids, picking }) => ids.has(card.id) || (picking ? false : undefined));
  if (!editable) return { onClick: () => onOpen(card.id) };

  return {
    "aria-pressed": pressed,
    onClick({ shiftKey, ctrlKey, metaKey, currentTarget }: MouseEvent<HTMLElement>) {
      const list = listAround(currentTarget);
      if (shiftKey && list) selectRange(list, card.id);
      else if (ctrlKey || metaKey || useSelection.getState().picking) toggleSelected(card.id);
      else onOpen(card.id);
    },
    onContextMenu(event: MouseEvent) {
      event.preventDefault();
      // A long press also fires this event, but it starts a drag and must not open the menu.
      if (!useDrag.getState().item)
        openCardMenu("actions", withSelection(card), new DOMRect(event.clientX, event.clientY));
    },
  };
}
