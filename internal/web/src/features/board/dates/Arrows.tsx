import type { Range } from "@/api/cache/dated";
import type { Dependency } from "./dependencies";
import { extentIn } from "./periods";
import { rowHeight } from "./use-rows";

/** The drawing is stretched to the timeline's width, so across it these are about pixels. */
const width = 1000;
const stub = 8;

interface Props {
  range: Range;
  dependencies: readonly Dependency[];
  /** The rows in sight. */
  first: number;
  last: number;
  height: number;
}

/** From the end of each blocker to the start of the card that it blocks. */
export function Arrows({ range, dependencies, first, last, height }: Props) {
  const crossing = dependencies.filter(
    ({ blocker, blocked }) =>
      Math.max(blocker.index, blocked.index) >= first && Math.min(blocker.index, blocked.index) <= last,
  );
  if (crossing.length === 0) return null;
  return (
    <svg
      className="timeline-arrows"
      height={height}
      viewBox={`0 0 ${width} ${height}`}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {crossing.map((link) => (
        <path
          key={`${link.blocker.card.id} ${link.blocked.card.id}`}
          d={pathOf(link, range)}
          data-state={link.conflict ? "conflict" : link.blocking ? "open" : "done"}
        />
      ))}
    </svg>
  );
}

function pathOf({ blocker, blocked }: Dependency, range: Range): string {
  const [x1, y1] = [extentIn(range, blocker.span).right * width, (blocker.index + 0.5) * rowHeight];
  const [x2, y2] = [extentIn(range, blocked.span).left * width, (blocked.index + 0.5) * rowHeight];
  // With no room between the bars, it doubles back along the edge of the blocked card's row.
  const detour = x2 - x1 < 2 * stub ? `V${y2 - (Math.sign(y2 - y1) * rowHeight) / 2}H${x2 - stub}` : "";
  return `M${x1} ${y1}h${stub}${detour}V${y2}H${x2 - 1}m-4 -3.5l4 3.5l-4 3.5`;
}
