import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { counted, formatCount } from "@/ui/display/format";
import { Chart } from "./Chart";
import { accent, countScale, percentileLines, percentileMargin, spread, tip } from "./marks";
import { Panel } from "./Panel";

function draw(flow: Flow, width: number): Plot.PlotOptions {
  const columns = flow.stages.filter((stage) => stage.kind === "doing" && !stage.archived);
  const cards = spread(
    flow.aging.filter((card) => card.age_days !== null),
    (card) => `${card.column_id} ${card.age_days}`,
  );
  type Point = (typeof cards)[number];
  const place = {
    x: (card: Point) => columns.findIndex((column) => column.column_id === card.column_id) + 0.7 * card.offset,
    y: "age_days",
  };
  const isOld = (card: Point) => (card.age_days ?? 0) > (flow.cycle_time.p85_days ?? Number.POSITIVE_INFINITY);
  const describe = (card: Point) => `${card.key} ${card.title}\n${counted(card.age_days ?? 0, "day")} in progress`;
  return {
    marginRight: percentileMargin,
    x: { domain: [-0.5, columns.length - 0.5] },
    y: { ...countScale("Days"), insetTop: 12 },
    marks: [
      Plot.rectX(columns, { x1: (_, i) => i - 0.47, x2: (_, i) => i + 0.47, fill: "var(--hover)", r: 6 }),
      Plot.axisX([...columns.keys()], {
        tickFormat: (i: number) => columns[i]?.name,
        tickSize: 0,
        tickPadding: 8,
        lineWidth: (width - percentileMargin - 40) / columns.length / 12,
        textOverflow: "ellipsis",
      }),
      percentileLines(flow.cycle_time),
      Plot.dot(cards, {
        ...place,
        r: 5,
        fill: (card) => (isOld(card) ? "var(--warning)" : accent),
        className: "flow-dots",
      }),
      Plot.dot(cards, Plot.pointer({ ...place, r: 8, stroke: "var(--ink-faint)", maxRadius: 20 })),
      Plot.tip(cards, Plot.pointer({ ...place, ...tip, title: describe, maxRadius: 20 })),
    ],
  };
}

function noteOn({ aging, in_progress }: Flow): string | false {
  if (in_progress > aging.length) return `The oldest ${formatCount(aging.length)} are shown.`;
  const unknown = aging.filter((card) => card.age_days === null).length;
  return unknown > 0 && `Left out: ${counted(unknown, "imported card")} with no known start.`;
}

export function Aging({ flow, onOpenCard }: { flow: Flow; onOpenCard(id: number): void }) {
  const names = new Map(flow.stages.map((stage) => [stage.column_id, stage.name]));
  return (
    <Panel
      title="Aging work in progress"
      reading="Each dot is a card in progress today. One above the 85% line is already slower than most that finished, so look at it first."
      lacking={flow.aging.length === 0 && "No cards are in progress."}
      note={noteOn(flow)}
      onOpenCard={onOpenCard}
      table={{
        headings: ["Key", "Card", "Column", "Age in days"],
        rows: flow.aging.map((card) => ({
          cardId: card.card_id,
          cells: [card.key, card.title, names.get(card.column_id) ?? null, card.age_days],
        })),
      }}
    >
      <Chart label="Ages of the cards in progress, by column" data={flow} draw={draw} onOpenCard={onOpenCard} />
    </Panel>
  );
}
