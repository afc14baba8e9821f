import { Archive, ArrowDownToLine, ArrowUpToLine, Plus, UserRoundCheck } from "lucide-react";
import type { ShownView } from "@/api/cache/pending";
import { reversibleArchive } from "@/api/reversible";
import type { Board, Card } from "@/api/types";
import {
  cursorPlace,
  focusedCard,
  focusedPlace,
  focusPlace,
  loneCard,
  rowAt,
  stopFollowing,
} from "@/features/board/keyboard/cursor";
import { focusNeighbour, moveAcross, placeOf, reorder } from "@/features/board/keyboard/move-keys";
import { clearSelection, drawnCards, useSelection } from "@/features/board/selection/selection";
import { nameCards } from "@/ui/display/format";
import type { Command } from "@/ui/keyboard/commands";
import { attempt, toast } from "@/ui/overlays/toasts";
import { attemptUndoable } from "@/ui/overlays/undo";
import { cardMenus, type MenuKind, openCardMenu } from "./card-menu";
import { drawnLists, hasDrawnLists } from "./drawn-lists";
import { tagAndFollow } from "./tag-cards";

/** What a command applies to: the selection, or else the card in focus. */
function targets(): Card[] {
  const selected = drawnCards(useSelection.getState().ids);
  const focused = focusedCard();
  return selected.length === 0 && focused ? [focused] : selected;
}

const hasTargets = () => targets().length > 0;

/** What the keyboard and the palette offer an editor. */
export function cardCommands(view: ShownView, userId: number): Command[] {
  const { board } = view;
  const open = (kind: MenuKind) => () => {
    const cards = targets();
    const place = focusedPlace() ?? placeOf(cards);
    if (place) focusPlace(place);
    const anchor = place ? (rowAt(place) ?? place.list.cell) : loneCard()?.element;
    if (anchor) openCardMenu(kind, cards, anchor.getBoundingClientRect());
  };
  const onTargets: Command[] = [
    ...cardMenus.map(({ kind, name, icon }) => ({ name: `${name}…`, icon, shortcut: kind, run: open(kind) })),
    { name: "Assign or unassign me", icon: UserRoundCheck, shortcut: "assignMe", run: () => toggleMe(board, userId) },
    { name: "Archive", icon: Archive, shortcut: "archive", run: () => archive(board, targets()) },
  ];
  const inLists: Command[] = [
    { name: "Move to the top", icon: ArrowUpToLine, shortcut: "moveToTop", run: () => reorder(view, targets(), "top") },
    {
      name: "Move to the bottom",
      icon: ArrowDownToLine,
      shortcut: "moveToBottom",
      run: () => reorder(view, targets(), "bottom"),
    },
    { shortcut: "moveUp", repeats: true, run: () => reorder(view, targets(), "up") },
    { shortcut: "moveDown", repeats: true, run: () => reorder(view, targets(), "down") },
    { shortcut: "moveLeft", run: () => moveAcross(view, targets(), -1) },
    { shortcut: "moveRight", run: () => moveAcross(view, targets(), 1) },
  ];
  return [
    ...onTargets.map((command) => ({ ...command, when: hasTargets })),
    ...inLists.map((command) => ({ ...command, when: () => hasDrawnLists() && hasTargets() })),
    { name: "Add a card", icon: Plus, shortcut: "add", when: hasDrawnLists, run: addCard },
  ];
}

function addCard() {
  const lists = drawnLists().filter(({ cell }) => !cell.dataset.collapsed);
  const around = (element?: Element | null) => lists.find(({ cell }) => element && cell.contains(element));
  const { cell } = around(document.activeElement) ?? around(cursorPlace()?.list.cell) ?? lists[0] ?? {};
  const field = cell?.querySelector<HTMLElement>(".composer textarea");
  if (field) field.focus();
  else cell?.querySelector<HTMLElement>(".add-card")?.click();
}

function toggleMe(board: Board, userId: number) {
  const cards = targets();
  const mine = cards.every((card) => card.assignee_ids.includes(userId));
  attempt("The assignees were not changed", async () => {
    await tagAndFollow(board, cards, "assignee_ids", userId, !mine);
    toast({ title: `${nameCards(cards)} ${mine ? "no longer " : ""}assigned to you` });
  });
}

export function archive(board: Board, cards: readonly Card[]) {
  focusNeighbour(cards);
  stopFollowing();
  if (cards.some(({ id }) => useSelection.getState().ids.has(id))) clearSelection();
  attemptUndoable({ cards, verb: "archived", start: () => reversibleArchive(board.id, cards) });
}
