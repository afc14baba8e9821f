import { addDays, instantOf, isDate } from "@/ui/display/plain-date";

const weekdays = [
  /^mon(day)?$/,
  /^tue(s|sday)?$/,
  /^wed(nesday)?$/,
  /^thu(r|rs|rsday)?$/,
  /^fri(day)?$/,
  /^sat(urday)?$/,
  /^sun(day)?$/,
];
const months = "january february march april may june july august september october november december".split(" ");
const dayFirst = /^(?<day>\d\d?)(?:st|nd|rd|th)? (?<month>[a-z]{3,}),?(?: (?<year>\d{4}))?$/;
const monthFirst = /^(?<month>[a-z]{3,}) (?<day>\d\d?)(?:st|nd|rd|th)?,?(?: (?<year>\d{4}))?$/;
/** As far as 29 February can be. */
const yearsAhead = 8;

/** The day that a phrase in lower case names. A weekday is the next one after today, and weeks begin on Monday. */
export function parseDate(phrase: string, today: string): string | undefined {
  if (phrase === "today") return today;
  if (phrase === "tomorrow") return addDays(today, 1);
  const [, count, unit] = /^in ([1-9]\d?) (day|week)s?$/.exec(phrase) ?? [];
  if (count) return addDays(today, Number(count) * (unit === "week" ? 7 : 1));
  if (isDate(phrase)) return phrase >= "1900" ? phrase : undefined;

  const sinceMonday = (instantOf(today).getUTCDay() + 6) % 7;
  const name = phrase.replace(/^next /, "");
  const weekday = phrase === "next week" ? 0 : weekdays.findIndex((pattern) => pattern.test(name));
  if (weekday < 0) return parseDayOfMonth(phrase, today);
  return addDays(today, weekday - sinceMonday + (name !== phrase || weekday <= sinceMonday ? 7 : 0));
}

function parseDayOfMonth(phrase: string, today: string): string | undefined {
  const { day, month, year } = (dayFirst.exec(phrase) ?? monthFirst.exec(phrase))?.groups ?? {};
  if (!day || !month) return undefined;
  const number = months.findIndex((name) => name.startsWith(month)) + 1;
  const inYear = (year: number) => `${year}-${String(number).padStart(2, "0")}-${day.padStart(2, "0")}`;
  if (year) return parseDate(inYear(Number(year)), today);
  return Array.from({ length: yearsAhead + 1 }, (_, ahead) => inYear(Number(today.slice(0, 4)) + ahead)).find(
    (date) => date >= today && isDate(date),
  );
}
