import { formatDay, formatMoment } from "./format";

const clock = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

/** An instant in the reader's time zone: only the time if it was today, and otherwise with its day. */
export function Moment({ at }: { at: string }) {
  const isToday = formatDay(at) === formatDay(new Date().toISOString());
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {isToday ? clock.format(new Date(at)) : formatMoment(at)}
    </time>
  );
}
