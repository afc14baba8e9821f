import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { counted } from "@/ui/display/format";
import { formatDate, instantOf } from "@/ui/display/plain-date";
import { Chart } from "./Chart";
import { accent, countScale, dayScale, tip } from "./marks";
import { total } from "./numbers";
import { Panel } from "./Panel";

type Daily = Pick<Flow, "days" | "throughput">;

function draw(flow: Daily, width: number): Plot.PlotOptions {
  const days = flow.days.map((date, day) => ({ date, cards: flow.throughput[day] ?? 0 }));
  const bar = { x1: ({ date }: Day) => instantOf(date, 0.1), x2: ({ date }: Day) => instantOf(date, 0.9) };
  type Day = (typeof days)[number];
  const describe = ({ date, cards }: Day) => `${formatDate(date)}\n${counted(cards, "card")} finished`;
  return {
    height: 180,
    marginLeft: 40,
    marginRight: 8,
    x: dayScale(flow.days, width),
    y: { ...countScale("Cards"), ticks: Math.min(4, Math.max(...flow.throughput)) },
    marks: [
      Plot.rectY(days, { ...bar, y: "cards", fill: accent }),
      Plot.tip(days, Plot.pointerX({ ...bar, y: "cards", ...tip, title: describe })),
    ],
  };
}

export function Throughput({ flow, reading }: { flow: Daily; reading: string }) {
  return (
    <Panel
      title="Throughput"
      reading={reading}
      wide
      lacking={total(flow.throughput) === 0 && "No cards finished on these days."}
      table={{
        headings: ["Day", "Finished"],
        rows: flow.days.map((date, day) => ({ cells: [date, flow.throughput[day] ?? 0] })),
      }}
    >
      <Chart label="Cards finished on each day" data={flow} draw={draw} />
    </Panel>
  );
}
