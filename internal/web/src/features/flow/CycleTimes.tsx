import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { counted, formatCount } from "@/ui/display/format";
import { formatDate, instantOf } from "@/ui/display/plain-date";
import { Chart } from "./Chart";
import { accent, countScale, dayScale, percentileLines, percentileMargin, spread, tip } from "./marks";
import { total } from "./numbers";
import { Panel } from "./Panel";

const elsewhere = "A card that has left this board";

function draw(flow: Flow, width: number): Plot.PlotOptions {
  const cards = spread(
    flow.finished.filter((card) => card.cycle_days !== null),
    (card) => `${card.finished_on} ${card.cycle_days}`,
  );
  type Point = (typeof cards)[number];
  const place = { x: (card: Point) => instantOf(card.finished_on, 0.5 + card.offset), y: "cycle_days" };
  const describe = (card: Point) =>
    `${card.title ? `${card.key} ${card.title}` : elsewhere}\n` +
    `${counted(card.cycle_days ?? 0, "day")}, finished ${formatDate(card.finished_on)}`;
  return {
    height: 300,
    marginRight: percentileMargin,
    x: dayScale(flow.days, width - percentileMargin),
    y: countScale("Days"),
    marks: [
      percentileLines(flow.cycle_time),
      Plot.dot(cards, { ...place, r: width < 500 ? 3 : 4, fill: accent, fillOpacity: 0.75, className: "flow-dots" }),
      Plot.dot(cards, Plot.pointer({ ...place, r: 7, stroke: accent, maxRadius: 20 })),
      Plot.tip(cards, Plot.pointer({ ...place, ...tip, title: describe, maxRadius: 20 })),
    ],
  };
}

function noteOn(flow: Flow): string {
  const { cards: timed, never_started: neverStarted } = flow.cycle_time;
  const finished = total(flow.throughput);
  const unknown = finished - timed - neverStarted;
  return [
    timed > 0 && flow.cycle_time.p85_days === null && "Percentiles need 5 cards with a cycle time.",
    neverStarted > 0 && `${counted(neverStarted, "card")} finished without entering an “In progress” column.`,
    unknown > 0 && `${counted(unknown, "imported card")} had no known start.`,
    finished > timed && "Such a card has no cycle time; the table has its lead time.",
    neverStarted > 0 &&
      !flow.stages.some(({ kind }) => kind === "doing") &&
      "This board has no such column: a column's menu sets its kind.",
    finished > flow.finished.length &&
      `The latest ${formatCount(flow.finished.length)} are shown; the lines count them all.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function CycleTimes({ flow, onOpenCard }: { flow: Flow; onOpenCard(id: number): void }) {
  return (
    <Panel
      title="Cycle time"
      reading="Each dot is a finished card, and its height is the days from start to finish. The 85% line is a fair promise for the next card."
      wide
      lacking={flow.finished.length === 0 && "No cards finished on these days."}
      note={noteOn(flow)}
      onOpenCard={onOpenCard}
      table={{
        headings: ["Key", "Card", "Finished", "Cycle days", "Lead days"],
        rows: flow.finished.map((card) => ({
          cardId: card.number === null ? undefined : card.card_id,
          cells: [card.key, card.title ?? elsewhere, card.finished_on, card.cycle_days, card.lead_days],
        })),
      }}
    >
      {flow.cycle_time.cards === 0 ? (
        <p className="flow-lacking">No card that finished on these days has a cycle time.</p>
      ) : (
        <Chart
          label="Cycle times by finish date"
          data={flow}
          draw={draw}
          onOpenCard={(id) =>
            flow.finished.some((card) => card.card_id === id && card.number !== null) && onOpenCard(id)
          }
        />
      )}
    </Panel>
  );
}
