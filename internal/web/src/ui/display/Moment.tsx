import { formatDay, formatMoment, formatTime } from "./format";

/** An instant in the reader's time zone: only the time if it was today, and otherwise with its day. */
export function Moment({ at }: { at: string }) {
  const isToday = formatDay(at) === formatDay(new Date().toISOString());
  return (
    <time dateTime={at} title={formatMoment(at)}>
      {isToday ? formatTime(at) : formatMoment(at)}
    </time>
  );
}
