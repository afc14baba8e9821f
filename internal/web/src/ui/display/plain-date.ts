// A plain date, "2027-03-12", names a day and not an instant. It is read and written in UTC, so no zone shifts it.

const dayMs = 86_400_000;
const withYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const withoutYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

/** Its midnight in UTC. */
export const instantOf = (date: string, plusDays = 0) => new Date(Date.parse(date) + plusDays * dayMs);

export const addDays = (date: string, days: number) => instantOf(date, days).toISOString().slice(0, 10);

/** Some browsers read 30 February as a day in March. */
export const isDate = (text: string) =>
  /^[12]\d{3}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text)) && addDays(text, 0) === text;

export const daysBetween = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / dayMs;

/** Leaves the year out when it is that of `today`. */
export function formatDate(date: string, today?: string): string {
  return (date.slice(0, 4) === today?.slice(0, 4) ? withoutYear : withYear).format(Date.parse(date));
}
