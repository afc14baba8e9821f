import { type DrawnList, drawnLists, hasDrawnLists, listBelow, listBeside } from "@/features/board/cards/drawn-lists";
import type { Command } from "@/ui/keyboard/commands";
import { cursorPlace, focusedPlace, focusPlace, type Place, rowAt } from "./cursor";

/** Where the keyboard enters the board. */
function entryPlace(): Place | undefined {
  const lists = drawnLists();
  const list = lists.find(({ cards }) => cards.length > 0) ?? lists[0];
  return cursorPlace() ?? (list && { list, index: 0 });
}

const lastIn = (list: DrawnList): Place => ({ list, index: Math.max(0, list.cards.length - 1) });

function along({ list, index }: Place, step: 1 | -1): Place | undefined {
  if (list.cards[index + step]) return { list, index: index + step };
  // The next page is on its way, since the end of the list is in sight.
  if (step > 0 && list.more) return undefined;
  const next = listBelow(list, step);
  return next && (step > 0 ? { list: next, index: 0 } : lastIn(next));
}

/** Columns scroll on their own, so the card beside this one is found by its position on screen and not by its index. */
export function across(from: Place, step: 1 | -1): Place | undefined {
  const list = listBeside(from.list, step);
  if (!list) return undefined;
  const level = rowAt(from)?.getBoundingClientRect().top ?? 0;
  const distance = (row: Element) => Math.abs(row.getBoundingClientRect().top - level);
  const [nearest] = [...list.cell.querySelectorAll<HTMLElement>("[data-card-id]")].sort(
    (a, b) => distance(a) - distance(b),
  );
  return { list, index: Number(nearest?.dataset.index ?? 0) };
}

const goTo = (next: (from: Place) => Place | undefined) => ({
  repeats: true,
  when: hasDrawnLists,
  run() {
    const from = focusedPlace();
    const to = from ? (next(from) ?? from) : entryPlace();
    if (to) focusPlace(to);
  },
});

export const cursorKeys: Command[] = [
  { shortcut: "down", ...goTo((from) => along(from, 1)) },
  { shortcut: "up", ...goTo((from) => along(from, -1)) },
  { shortcut: "left", ...goTo((from) => across(from, -1)) },
  { shortcut: "right", ...goTo((from) => across(from, 1)) },
  { shortcut: "first", ...goTo(({ list }) => ({ list, index: 0 })) },
  { shortcut: "last", ...goTo(({ list }) => lastIn(list)) },
];
