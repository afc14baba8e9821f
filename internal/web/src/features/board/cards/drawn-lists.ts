import { type RefObject, useLayoutEffect } from "react";
import { create } from "zustand";
import type { List } from "@/api/cache/view";

/** A list of cards that is on the page: a column, or with swimlanes a column's part of one lane. */
export interface DrawnList extends List {
  /** The element around it, which has `data-column-id`. */
  readonly cell: HTMLElement;
  readonly columnId: number;
  readonly lane: string | undefined;
  readonly count: number;
  scrollToIndex(index: number): void;
}

/** The `columnId` of the table, whose one list holds the cards of every column. */
export const everyColumn = 0;

export const useDrawnLists = create<ReadonlyMap<Element, DrawnList>>(() => new Map());

/** Makes a list known to the keyboard and the selection, which need its cards whether their rows are drawn or not. */
export function useDrawnList(
  inside: RefObject<HTMLElement | null>,
  { cards, more }: List,
  count: number,
  scrollToIndex: DrawnList["scrollToIndex"],
) {
  useLayoutEffect(() => {
    const cell = cellAround(inside);
    if (!cell) return;
    const { columnId, lane } = cell.dataset;
    const list = { cell, columnId: Number(columnId), lane, cards, more, count, scrollToIndex };
    useDrawnLists.setState((lists) => new Map(lists).set(cell, list), true);
  }, [inside, cards, more, count, scrollToIndex]);

  // Apart from the above, so that the list stays known while React reorders its rows and hands the focus back.
  useLayoutEffect(() => {
    const cell = cellAround(inside);
    // An empty list takes the focus itself.
    if (cell) cell.tabIndex = -1;
    return () => useDrawnLists.setState((lists) => new Map([...lists].filter(([other]) => other !== cell)), true);
  }, [inside]);
}

const cellAround = ({ current }: RefObject<HTMLElement | null>) => current?.closest<HTMLElement>("[data-column-id]");

/** In reading order. */
export function drawnLists(lists = useDrawnLists.getState()): DrawnList[] {
  return [...document.querySelectorAll("[data-column-id]")].flatMap((cell) => lists.get(cell) ?? []);
}

export const listAround = (element: Element) => drawnLists().find(({ cell }) => cell.contains(element));

export const indexIn = ({ cards }: List, cardId: number | undefined) => cards.findIndex(({ id }) => id === cardId);

/** The next list along the lane. */
export function listBeside(list: DrawnList, step: number): DrawnList | undefined {
  const lane = drawnLists().filter((other) => other.lane === list.lane);
  return lane[lane.indexOf(list) + step];
}

/** The same column in the next lane. */
export function listBelow(list: DrawnList, step: number): DrawnList | undefined {
  const column = drawnLists().filter((other) => other.columnId === list.columnId);
  return column[column.indexOf(list) + step];
}

/** A layout that draws none, such as the calendar, has its own use for the keys. */
export const hasDrawnLists = () => drawnLists().length > 0;
