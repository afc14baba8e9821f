import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { counted, formatCount } from "@/ui/display/format";
import { formatDate, instantOf } from "@/ui/display/plain-date";
import { Chart } from "./Chart";
import { Legend } from "./Legend";
import { accent, countScale, dayScale, tip } from "./marks";
import { total } from "./numbers";
import { Panel } from "./Panel";

const colors = { arrived: accent, finished: "var(--success)", abandoned: "var(--flow-todo-1)" };
const legend = [
  { name: "Arrived", color: colors.arrived },
  { name: "Finished", color: colors.finished },
  { name: "Dropped or withdrawn", color: colors.abandoned },
];

/** Days, weeks or four weeks, counted back from the last day, so that only the first can be short. */
function spansOf(flow: Flow) {
  const length = [1, 7].find((length) => flow.days.length / length <= 30) ?? 28;
  const count = Math.ceil(flow.days.length / length);
  return Array.from({ length: count }, (_, i) => {
    const end = flow.days.length - (count - 1 - i) * length;
    const part = <Value,>(daily: Value[]) => daily.slice(Math.max(0, end - length), end);
    const days = part(flow.days);
    return {
      first: days[0] ?? "",
      last: days.at(-1) ?? "",
      days: days.length,
      arrived: total(part(flow.arrived)),
      finished: total(part(flow.throughput)),
      abandoned: total(part(flow.abandoned)),
    };
  });
}

function draw(flow: Flow, width: number): Plot.PlotOptions {
  const spans = spansOf(flow);
  type Span = (typeof spans)[number];
  const at = (part: number) => (span: Span) => instantOf(span.first, part * span.days);
  const left = (span: Span) => span.finished + span.abandoned;
  const departures = { x1: at(0.51), x2: at(0.88) };
  const describe = (span: Span) =>
    [
      [...new Set([span.first, span.last])].map((day) => formatDate(day)).join(" to "),
      `Arrived: ${formatCount(span.arrived)}`,
      `Finished: ${formatCount(span.finished)}`,
      `Dropped or withdrawn: ${formatCount(span.abandoned)}`,
    ].join("\n");
  return {
    height: 200,
    marginLeft: 40,
    marginRight: 8,
    x: dayScale(flow.days, width),
    y: countScale("Cards"),
    marks: [
      Plot.rectY(spans, { x1: at(0.12), x2: at(0.49), y1: 0, y2: "arrived", fill: colors.arrived }),
      Plot.rectY(spans, { ...departures, y1: 0, y2: "finished", fill: colors.finished }),
      Plot.rectY(spans, { ...departures, y1: "finished", y2: left, fill: colors.abandoned }),
      Plot.tip(spans, Plot.pointerX({ x: at(0.5), y: "arrived", ...tip, title: describe })),
    ],
  };
}

export function Arrivals({ flow }: { flow: Flow }) {
  const [arrived, left] = [total(flow.arrived), total(flow.throughput) + total(flow.abandoned)];
  return (
    <Panel
      title="Arrivals and departures"
      reading="Each pair of bars is the cards that came to the board, and those that were finished or given up. While more come than go, the wait grows."
      wide
      lacking={arrived + left === 0 && "No cards came or went on these days."}
      note={arrived + left > 0 && `${counted(arrived, "card")} came, and ${formatCount(left)} went.`}
      table={{
        headings: ["From", "To", ...legend.map(({ name }) => name)],
        rows: spansOf(flow).map((s) => ({ cells: [s.first, s.last, s.arrived, s.finished, s.abandoned] })),
      }}
    >
      <Chart label="Cards that arrived and departed" data={flow} draw={draw} />
      <Legend entries={legend} />
    </Panel>
  );
}
