// A plain date is drawn as its midnight in UTC, so that the reader's own zone cannot shift it.

const dayMs = 86_400_000;

const short = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });
const tenths = new Intl.NumberFormat(undefined, { maximumFractionDigits: 1 });

export const isDate = (text: string) => /^[12]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));

export const instantOf = (date: string, plusDays = 0) => new Date(Date.parse(date) + plusDays * dayMs);

export const addDays = (date: string, days: number) => instantOf(date, days).toISOString().slice(0, 10);

export const formatTick = (day: Date) => short.format(day);

export function formatDuration(seconds: number): string {
  if (seconds < 3600) return `${Math.round(seconds / 60)} min`;
  return seconds < 86_400 ? `${tenths.format(seconds / 3600)} h` : `${tenths.format(seconds / 86_400)} d`;
}
