import type { KeyboardEvent, SyntheticEvent } from "react";
import { listAround } from "@/features/board/cards/drawn-lists";
import { focusPlace } from "@/features/board/keyboard/cursor";
import { toggleSelected } from "@/features/board/selection/selection";
import { focusAtEnd, isComposing } from "@/ui/keyboard/keys";
import { chordOf } from "@/ui/keyboard/shortcuts";

/** What Enter works. A clash's choices, which a title's cell can also hold, are deeper. */
export const cellControls = ":scope > :is(button, a, input), :scope > * > :is(input, textarea)";

const textFields = 'input:not([type="checkbox"], [type="radio"]), textarea';
const rowsPerPage = 15;

/** The cell that an event happened in. React also passes on the events of a cell's popups, which are in none. */
export const cellOf = ({ currentTarget, target }: SyntheticEvent) =>
  currentTarget.contains(target as Node) ? (target as Element).closest<HTMLTableCellElement>("td, th") : null;

/** Whether the focus is somewhere in a row that has keys of its own: a text field, a title's clash or a popup. */
export const isInEditor = (event: SyntheticEvent) =>
  !cellOf(event) || (event.target as Element).closest(`${textFields}, .text-part`) !== null;

/** The keys that move among the cells. It runs before a cell's button can take an arrow to open its menu. */
export function steerGrid(event: KeyboardEvent<HTMLTableElement>, editable: boolean, onOpenCard: (id: number) => void) {
  const cell = cellOf(event);
  const list = listAround(event.currentTarget);
  if (!cell || !list || isInEditor(event)) return;
  const row = cell.parentElement as HTMLTableRowElement;
  const index = Number(row.dataset.index ?? -1);
  const card = list.cards[index];
  const header = event.currentTarget.rows[0];

  const toCell = (at: number) => () => focusCell(row.cells[at]);
  const toRow = (at: number) => () => {
    const index = Math.min(Math.max(at, 0), list.cards.length - 1);
    if (index >= 0) focusPlace({ list, index });
  };
  const activate = () => {
    const control = cell.querySelector<HTMLElement>(cellControls);
    if (!control) return card && onOpenCard(card.id);
    if (control instanceof HTMLTextAreaElement) return focusAtEnd(control);
    control.focus();
    if (!control.matches(textFields)) control.click();
  };
  const select = () => {
    cell.focus();
    if (card && editable) toggleSelected(card.id);
  };
  const actions: Record<string, () => void> = {
    ArrowLeft: toCell(cell.cellIndex - 1),
    ArrowRight: toCell(cell.cellIndex + 1),
    Home: toCell(0),
    End: toCell(row.cells.length - 1),
    ArrowUp: index > 0 ? toRow(index - 1) : () => focusCell(header?.cells[cell.cellIndex]),
    ArrowDown: toRow(index + 1),
    PageUp: toRow(index - rowsPerPage),
    PageDown: toRow(index + rowsPerPage),
    "Mod+Home": toRow(0),
    "Mod+End": toRow(list.cards.length - 1),
    Enter: activate,
    " ": card ? select : activate,
  };
  const action = actions[chordOf(event)];
  // Tab leaves the table from the cell, also when a click put the focus on a control inside it.
  if (event.key === "Tab") cell.focus();
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** The keys that leave a cell's text field, which saves as it loses the focus. */
export function steerEditor(event: KeyboardEvent) {
  const cell = cellOf(event);
  if (!cell || !(event.target as Element).matches(textFields) || isComposing(event.nativeEvent)) return;
  const beside = event.shiftKey ? cell.previousElementSibling : cell.nextElementSibling;
  const next = { Enter: cell, Escape: cell, Tab: beside ?? cell }[event.key];
  if (!next) return;
  event.preventDefault();
  focusCell(next as HTMLElement);
}

function focusCell(cell: HTMLElement | undefined) {
  cell?.focus({ preventScroll: true });
  cell?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
