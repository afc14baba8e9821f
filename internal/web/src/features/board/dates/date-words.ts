import { type Dates, type Range, spanOf } from "@/api/cache/dated";
import { isBlocked, isFinished } from "@/api/card-facts";
import type { Board, Card } from "@/api/types";
import { formatDate, instantOf } from "@/ui/display/plain-date";
import type { Unit } from "./periods";

const formatWith = (options: Intl.DateTimeFormatOptions) => {
  const format = new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
  return (date: string) => format.format(instantOf(date));
};

export const monthName = formatWith({ month: "long", year: "numeric" });
export const dayName = formatWith({ weekday: "long", month: "long", day: "numeric" });
export const weekdayName = formatWith({ weekday: "short" });
export const dayNumber = (date: string) => String(Number(date.slice(8)));

/** What the timeline's heading calls the unit that starts on a date. */
export const unitNames: Record<Unit, (date: string) => string> = {
  day: dayNumber,
  week: dayNumber,
  month: formatWith({ month: "short" }),
  quarter: (date) => `Q${Math.ceil(Number(date.slice(5, 7)) / 3)} ${date.slice(0, 4)}`,
};

const ranges = new Intl.DateTimeFormat(undefined, { month: "short", year: "numeric", timeZone: "UTC" });

export const rangeName = ({ from, to }: Range) => ranges.formatRange(instantOf(from), instantOf(to));

export function describeDates(dates: Dates, today: string): string {
  const span = spanOf(dates);
  if (!span) return "no dates";
  const [from, to] = [formatDate(span.from, today), formatDate(span.to, today)];
  if (!dates.start_date) return `due ${to}`;
  return dates.due_date ? `${from} to ${to}` : `starts ${from}`;
}

export const describeCard = (card: Card, board: Board) =>
  [
    card.title,
    card.key,
    describeDates(card, board.today),
    card.overdue && "overdue",
    isBlocked(card) && "blocked",
    isFinished(card, board) && "finished",
  ]
    .filter(Boolean)
    .join(", ");
