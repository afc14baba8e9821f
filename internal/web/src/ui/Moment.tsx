import { formatDay } from "./format";

const exact = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** An instant, where the reader is: by the clock if it was today, and otherwise with its day. */
export function Moment({ at }: { at: string }) {
  const isToday = formatDay(at) === formatDay(new Date().toISOString());
  return (
    <time dateTime={at} title={exact.format(new Date(at))}>
      {(isToday ? clock : exact).format(new Date(at))}
    </time>
  );
}
