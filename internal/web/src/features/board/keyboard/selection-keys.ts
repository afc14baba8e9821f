import { ListChecks, SquareCheck } from "lucide-react";
import type { Card } from "@/api/types";
import { indexIn } from "@/features/board/cards/drawn-lists";
import {
  clearSelection,
  isSelecting,
  selectList,
  selectRange,
  toggleSelected,
  useSelection,
} from "@/features/board/selection/selection";
import type { Command } from "@/ui/keyboard/commands";
import { cardAt, focusedPlace, focusPlace, type Place } from "./cursor";

const onFocusedCard = (run: (place: Place, card: Card) => void) => ({
  when: () => Boolean(cardAt(focusedPlace())),
  run() {
    const place = focusedPlace();
    const card = cardAt(place);
    if (place && card) run(place, card);
  },
});

const extend = (step: 1 | -1) =>
  onFocusedCard(({ list, index }, card) => {
    const next = list.cards[index + step] ?? card;
    selectRange(list, next.id, card.id);
    focusPlace({ list, index: indexIn(list, next.id) });
  });

export const selectionKeys: Command[] = [
  {
    name: "Select or deselect",
    icon: SquareCheck,
    shortcut: "select",
    ...onFocusedCard((_, { id }) => toggleSelected(id)),
  },
  {
    name: "Select the column",
    icon: ListChecks,
    shortcut: "selectColumn",
    ...onFocusedCard(({ list }) => selectList(list)),
  },
  { shortcut: "selectDown", repeats: true, ...extend(1) },
  { shortcut: "selectUp", repeats: true, ...extend(-1) },
  { shortcut: "deselect", when: () => isSelecting(useSelection.getState()), run: clearSelection },
];
