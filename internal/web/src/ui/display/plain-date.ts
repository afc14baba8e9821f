// A plain date, "2027-03-12", names a day and not an instant. It is read and written in UTC, so no zone shifts it.

const dayMs = 86_400_000;
const withYear = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeZone: "UTC" });
const withoutYear = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric", timeZone: "UTC" });

export const daysBetween = (from: string, to: string) => (Date.parse(to) - Date.parse(from)) / dayMs;

/** Leaves the year out when it is that of `today`. */
export function formatDate(date: string, today?: string): string {
  return (date.slice(0, 4) === today?.slice(0, 4) ? withoutYear : withYear).format(Date.parse(date));
}
