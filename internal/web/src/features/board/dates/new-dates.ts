import { type Dates, spanOf } from "@/api/cache/dated";
import { addDays, daysBetween } from "@/ui/display/plain-date";

export type Part = "whole" | "start" | "end";

/** Moves a card by some days, or one of its ends, which stops at the other. Stretching gives a card both dates. */
export function shift({ start_date, due_date }: Dates, part: Part, days: number): Dates {
  const span = spanOf({ start_date, due_date });
  if (!span || part === "whole") {
    return { start_date: start_date && addDays(start_date, days), due_date: due_date && addDays(due_date, days) };
  }
  const length = daysBetween(span.from, span.to);
  const by = part === "start" ? Math.min(days, length) : Math.max(days, -length);
  if (by === 0) return { start_date, due_date };
  return part === "start"
    ? { start_date: addDays(span.from, by), due_date: span.to }
    : { start_date: span.from, due_date: addDays(span.to, by) };
}

/** Makes a card due on a day. One that had a due date keeps its length. */
export function dueOn(dates: Dates, day: string): Dates {
  if (dates.due_date) return shift(dates, "whole", daysBetween(dates.due_date, day));
  return { start_date: dates.start_date && dates.start_date > day ? day : dates.start_date, due_date: day };
}

/** The dates of `next` that differ. Only those are sent, so that someone else's change to the other stays. */
export const changedDates = (dates: Dates, next: Partial<Dates>): Partial<Dates> =>
  Object.fromEntries(Object.entries(next).filter(([name, date]) => date !== dates[name as keyof Dates]));
