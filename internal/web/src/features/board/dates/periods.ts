import { endOfWeek, parseDate, startOfWeek } from "@internationalized/date";
import type { Range } from "@/api/cache/dated";
import { addDays, daysBetween } from "@/ui/display/plain-date";

export type Unit = "day" | "week" | "month" | "quarter";

/** The reader's locale says which day starts a week. */
export function startOf(unit: Unit, date: string, locale = navigator.language): string {
  const day = parseDate(date);
  if (unit === "day") return date;
  if (unit === "week") return startOfWeek(day, locale).toString();
  return day.set({ day: 1, month: unit === "month" ? day.month : day.month - ((day.month - 1) % 3) }).toString();
}

const lengths = { day: [1, 0], week: [7, 0], month: [0, 1], quarter: [0, 3] } as const;

/** A month after 31 January is the last day of February. */
export function add(unit: Unit, date: string, count: number): string {
  const [days, months] = lengths[unit];
  return parseDate(date)
    .add({ days: days * count, months: months * count })
    .toString();
}

/** The whole weeks that hold a date's month. */
export function monthAround(date: string, locale = navigator.language): Range {
  const first = startOf("month", date);
  const last = parseDate(add("month", first, 1)).subtract({ days: 1 });
  return { from: startOf("week", first, locale), to: endOfWeek(last, locale).toString() };
}

/** How many units the timeline shows, how many its arrows go by, and the two rows of its heading. */
export const zooms = {
  weeks: { unit: "week", count: 6, step: 4, major: "month", minor: "day" },
  months: { unit: "month", count: 4, step: 2, major: "month", minor: "week" },
  quarters: { unit: "quarter", count: 4, step: 2, major: "quarter", minor: "month" },
} as const;

/** Starts one unit before the date's own, since most of a plan lies ahead. */
export function rangeAround(date: string, zoom: keyof typeof zooms, locale = navigator.language): Range {
  const { unit, count } = zooms[zoom];
  const from = add(unit, startOf(unit, date, locale), -1);
  return { from, to: addDays(add(unit, from, count), -1) };
}

export const lengthOf = ({ from, to }: Range) => daysBetween(from, to) + 1;

/** Cuts a range where each unit starts. */
export function divide(range: Range, unit: Unit): Range[] {
  const parts: Range[] = [];
  for (let from = range.from; from <= range.to; ) {
    const next = add(unit, startOf(unit, from), 1);
    parts.push({ from, to: next > range.to ? range.to : addDays(next, -1) });
    from = next;
  }
  return parts;
}

/** Where some days begin and end across a range, from 0 to 1, cut off at its ends. */
export function extentIn(range: Range, { from, to }: Range): { left: number; right: number } {
  const share = (days: number) => Math.min(1, Math.max(0, days / lengthOf(range)));
  return { left: share(daysBetween(range.from, from)), right: share(daysBetween(range.from, to) + 1) };
}

/** The same, as the style of an element that covers those days. */
export function placeIn(range: Range, days: Range) {
  const { left, right } = extentIn(range, days);
  return { left: `${left * 100}%`, width: `${(right - left) * 100}%` };
}

export const onlyDay = (date: string): Range => ({ from: date, to: date });
