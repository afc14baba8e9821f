import { memo } from "react";
import { overlaps, type Range } from "@/api/cache/dated";
import type { Zoom } from "@/features/board/layout-props";
import { monthName, unitNames } from "./date-words";
import { divide, lengthOf, onlyDay, placeIn, startOf, zooms } from "./periods";

interface Props {
  range: Range;
  zoom: Zoom;
  today: string;
}

/** The heading. A screen reader has each bar's dates in its name. */
export const Scale = memo(function Scale({ range, zoom, today }: Props) {
  const { major, minor } = zooms[zoom];
  return (
    <div className="timeline-scale" aria-hidden>
      <div>
        {divide(range, major).map((part) => (
          <b key={part.from} style={placeIn(range, part)}>
            <span className="truncate">{(major === "month" ? monthName : unitNames[major])(part.from)}</span>
          </b>
        ))}
        {divide(range, minor).map((part) => (
          <small
            key={part.from}
            style={placeIn(range, part)}
            data-unit={minor}
            data-now={overlaps(part, onlyDay(today)) || undefined}
          >
            {startOf(minor, part.from) === part.from && unitNames[minor](part.from)}
          </small>
        ))}
      </div>
    </div>
  );
});

/** What lies behind the bars, and tells a drag which day it is over. */
export const Grid = memo(function Grid({ range, zoom, today, target }: Props & { target?: string }) {
  const { unit } = zooms[zoom];
  return (
    <div className="timeline-grid" data-day={range.from} data-days={lengthOf(range)}>
      {divide(range, unit === "quarter" ? "month" : unit).map((part) => (
        <div key={part.from} className="timeline-line" style={placeIn(range, part)} />
      ))}
      {target && <div className="timeline-target" style={placeIn(range, onlyDay(target))} />}
      {overlaps(range, onlyDay(today)) && <div className="timeline-today" style={placeIn(range, onlyDay(today))} />}
    </div>
  );
});
