import { create } from "zustand";
import type { Dates } from "@/api/cache/dated";
import type { Card } from "@/api/types";
import type { DragKind } from "@/features/board/drag/DragSurface";
import type { Point } from "@/features/board/drag/watch-press";
import { addDays, daysBetween } from "@/ui/display/plain-date";
import { dueOn, type Part, shift } from "./new-dates";

export interface Grip {
  card: Card;
  /** What of its bar is held. Without one, the card is carried to the day that it will be due on. */
  part?: Part;
}

interface DateDrag {
  grip?: Grip;
  /** The days that were under the pointer at the start, and now. */
  from?: string;
  to?: string;
}

export const useDateDrag = create<DateDrag>(() => ({}));

export const dateDrag: DragKind<Grip> = {};

/** What dropping now would make of the card's dates. */
export function datesOnDrop(card: Card, { grip, from, to }: DateDrag): Dates | undefined {
  if (grip?.card.id !== card.id || !to) return undefined;
  return grip.part ? shift(card, grip.part, daysBetween(from ?? to, to)) : dueOn(card, to);
}

/** An element with `data-day` is that day, or with `data-days`, that many side by side. */
export function dayAt({ x, y }: Point): string | undefined {
  const element = document.elementsFromPoint(x, y).find((under) => under.matches("[data-day]"));
  if (!(element instanceof HTMLElement)) return undefined;
  const { day = "", days = 1 } = element.dataset;
  const { left, width } = element.getBoundingClientRect();
  return addDays(day, Math.min(Number(days) - 1, Math.floor(Math.max(0, (x - left) / width) * Number(days))));
}
