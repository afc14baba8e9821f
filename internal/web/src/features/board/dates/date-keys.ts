import { useEffect, useEffectEvent } from "react";
import type { Dates } from "@/api/cache/dated";
import type { Card } from "@/api/types";
import { type LoneCard, useLoneCard } from "@/features/board/keyboard/cursor";
import type { Command } from "@/ui/keyboard/commands";
import { entryStop, focusedStop, reveal, stopOf, stopsIn, useFocus } from "./focus";
import { shift } from "./new-dates";

/** A calendar's day that is some days away. On a phone, where days are a list, a row is one day. */
function dayBeside(stop: HTMLElement, { rows = 0, columns = 0 }) {
  const [day, grid] = [stop.closest(".calendar-day"), stop.closest(".calendar-days")];
  if (!day || !grid) return undefined;
  const days = [...grid.children];
  const perRow = getComputedStyle(grid).gridTemplateColumns.split(" ").length;
  return days[days.indexOf(day) + rows * perRow + columns];
}

function sibling(stop: HTMLElement, step: 1 | -1) {
  const siblings = stopsIn(stop.closest("[data-stops]"));
  return siblings[siblings.indexOf(stop) + step];
}

function along(stop: HTMLElement, step: 1 | -1) {
  return sibling(stop, step) ?? stopsIn(dayBeside(stop, { rows: step })).at(step > 0 ? 0 : -1);
}

function across(stop: HTMLElement, step: 1 | -1) {
  const beside = stopsIn(dayBeside(stop, { columns: step }));
  return beside[stopsIn(stop.closest("[data-stops]")).indexOf(stop)] ?? beside.at(-1);
}

const goTo = (next: (from: HTMLElement) => HTMLElement | undefined) => ({
  repeats: true,
  run() {
    const from = focusedStop();
    reveal(from ? next(from) : entryStop());
  },
});

export const focusKeys: Command[] = [
  { shortcut: "down", ...goTo((from) => along(from, 1)) },
  { shortcut: "up", ...goTo((from) => along(from, -1)) },
  { shortcut: "left", ...goTo((from) => across(from, -1)) },
  { shortcut: "right", ...goTo((from) => across(from, 1)) },
];

/** Lets the board's own keys, such as those that label and archive, act on the card in focus. */
export function useCardKeys(cardOf: (id: number) => Card | undefined) {
  const find = useEffectEvent((): LoneCard | undefined => {
    const { held, cardId = 0 } = useFocus.getState();
    const [card, element] = held ? [cardOf(cardId), stopOf(cardId)] : [];
    if (!card || !element) return undefined;
    return { card, element, leave: () => reveal(sibling(element, 1) ?? sibling(element, -1)) };
  });
  useEffect(() => {
    useLoneCard.setState({ find: () => find() });
    return () => useLoneCard.setState({}, true);
  }, []);
}

const shifts = [
  ["moveLeft", "whole", -1],
  ["moveRight", "whole", 1],
  ["moveUp", "whole", -7],
  ["moveDown", "whole", 7],
  ["startEarlier", "start", -1],
  ["startLater", "start", 1],
  ["shorten", "end", -1],
  ["lengthen", "end", 1],
] as const;

/** These also take the key on a day, or Alt and an arrow would have the browser leave the page. */
export const shiftKeys = (cardOf: (id: number) => Card | undefined, change: (card: Card, dates: Dates) => void) =>
  shifts.map(
    ([shortcut, part, days]): Command => ({
      shortcut,
      when: () => focusedStop() !== undefined,
      run() {
        const card = cardOf(Number(focusedStop()?.dataset.stop));
        if (card) change(card, shift(card, part, days));
      },
    }),
  );
