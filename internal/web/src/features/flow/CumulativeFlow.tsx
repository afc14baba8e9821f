import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { formatCount } from "@/ui/display/format";
import { formatDate, instantOf } from "@/ui/display/plain-date";
import { Chart } from "./Chart";
import { Legend } from "./Legend";
import { baseUnder, countScale, dayScale, tip } from "./marks";
import { Panel } from "./Panel";

const shades = { todo: 2, doing: 5, done: 2 };

/** Each stage with the cards that had come just that far on each day. An archived column is shown only if it held any. */
function bandsOf({ stages }: Flow) {
  return stages
    .map((stage, i) => ({
      ...stage,
      held: stage.arrived.map((cards, day) => cards - (stages[i + 1]?.arrived[day] ?? 0)),
    }))
    .filter((band) => !band.archived || band.held.some(Boolean))
    .map((band, i, bands) => {
      const place = i - bands.findIndex(({ kind }) => kind === band.kind);
      return { ...band, color: `var(--flow-${band.kind}-${place % shades[band.kind]})` };
    });
}

function draw(flow: Flow, width: number): Plot.PlotOptions {
  const bands = bandsOf(flow);
  const top = bands[0]?.arrived.at(-1) ?? 0;
  const base = baseUnder(bands.at(-1)?.arrived[0] ?? 0, top);
  const days = flow.days.map((date, day) => ({ date, day, at: instantOf(date, 0.5) }));
  const edges = [
    { day: 0, at: instantOf(flow.days[0] ?? "") },
    ...days,
    { day: days.length - 1, at: instantOf(flow.days.at(-1) ?? "", 1) },
  ];
  const describe = ({ date, day }: (typeof days)[number]) =>
    [formatDate(date), ...bands.map((band) => `${band.name}: ${formatCount(band.held[day] ?? 0)}`)].join("\n");
  return {
    height: 300,
    marginLeft: top > 9999 ? 56 : 40,
    marginRight: 8,
    x: dayScale(flow.days, width),
    y: { ...countScale("Cards"), zero: false, nice: false, ticks: Math.min(5, top), domain: [base, top] },
    marks: [
      bands.map((band) =>
        Plot.areaY(edges, { x: "at", y1: base, y2: ({ day }) => band.arrived[day], fill: band.color }),
      ),
      Plot.ruleX(days, Plot.pointerX({ x: "at", stroke: "var(--ink)" })),
      Plot.tip(days, Plot.pointerX({ x: "at", ...tip, title: describe })),
    ],
  };
}

export function CumulativeFlow({ flow }: { flow: Flow }) {
  const bands = bandsOf(flow);
  return (
    <Panel
      title="Cumulative flow"
      reading="A band is the cards that had reached that column by that day, and not the next. A card that later moved back counts only as far as it stands now, and dropped cards and those that left unfinished do not count. A band that keeps widening is where work piles up."
      wide
      lacking={!bands[0]?.arrived.at(-1) && "There were no cards on these days."}
      table={{
        headings: ["Day", ...bands.map((band) => `Reached ${band.name}`)],
        rows: flow.days.map((date, day) => ({ cells: [date, ...bands.map((band) => band.arrived[day] ?? 0)] })),
      }}
    >
      <Chart label="Cards by the column they had reached, day by day" data={flow} draw={draw} />
      <Legend entries={bands} />
    </Panel>
  );
}
