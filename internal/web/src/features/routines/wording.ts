import { counted } from "@/ui/display/format";
import type { Schedule, Weekday } from "./schedules";

export const weekdays: { value: Weekday; name: string }[] = [
  { value: 1, name: "Monday" },
  { value: 2, name: "Tuesday" },
  { value: 3, name: "Wednesday" },
  { value: 4, name: "Thursday" },
  { value: 5, name: "Friday" },
  { value: 6, name: "Saturday" },
  { value: 7, name: "Sunday" },
];

export const units = { daily: "day", weekly: "week", monthly: "month", yearly: "year", after_done: "day" };

const listed = new Intl.ListFormat("en-GB");
const inUTC = (options: Intl.DateTimeFormatOptions) =>
  new Intl.DateTimeFormat(undefined, { ...options, timeZone: "UTC" });
const dayOfYear = inUTC({ month: "long", day: "numeric" });
const wholeDate = inUTC({ weekday: "short", year: "numeric", month: "short", day: "numeric" });

export const dateInWords = (date: string) => wholeDate.format(Date.parse(date));

export function timingInWords(timing: Pick<Schedule, "frequency" | "every" | "weekdays" | "starts_on">): string {
  const { frequency, every, starts_on } = timing;
  const period = `Every ${every === 1 ? units[frequency] : counted(every, units[frequency])}`;
  const day = Number(starts_on.slice(-2));
  switch (frequency) {
    case "daily":
      return period;
    case "weekly":
      return `${period} on ${listed.format(weekdays.flatMap(({ value, name }) => (timing.weekdays.includes(value) ? name : [])))}`;
    case "monthly":
      return `${period} on day ${day}${day > 28 ? ", or a shorter month’s last" : ""}`;
    case "yearly":
      return `${period} on ${dayOfYear.format(Date.parse(starts_on))}`;
    case "after_done":
      return `${counted(every, "day")} after the last was finished`;
  }
}
