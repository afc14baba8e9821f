import * as Plot from "@observablehq/plot";
import type { Flow } from "@/api/flow";
import { counted } from "@/ui/display/format";
import { Chart } from "./Chart";
import { formatDuration } from "./dates";
import { accent } from "./marks";
import { hours } from "./numbers";
import { Panel } from "./Panel";

type Stage = Flow["stages"][number];

/** Done columns are left out, since time there is only the time since the card was finished. */
const stagesOf = (flow: Flow) =>
  flow.stages.filter((stage) => stage.kind !== "done" && (!stage.archived || stage.cards > 0));

function figures({ p50_seconds, p85_seconds, cards }: Stage): string {
  if (p50_seconds === null || p85_seconds === null) return `Too few: ${counted(cards, "card")}`;
  return `50%: ${formatDuration(p50_seconds)}    85%: ${formatDuration(p85_seconds)}`;
}

function draw(flow: Flow, width: number): Plot.PlotOptions {
  const stages = stagesOf(flow);
  const bar = { y: "column_id", insetTop: 28, insetBottom: 12, r: 3, fill: accent };
  const caption = { y: "column_id", dy: -9, fontSize: 12 };
  return {
    height: 52 * stages.length,
    margin: 0,
    marginTop: 0,
    marginLeft: 0,
    x: { axis: null, zero: true },
    y: { type: "band", axis: null, padding: 0, domain: stages.map((stage) => stage.column_id) },
    marks: [
      Plot.cell(stages, { ...bar, fill: "var(--hover)" }),
      Plot.barX(stages, { ...bar, x1: 0, x2: "p85_seconds", fillOpacity: 0.35 }),
      Plot.barX(stages, { ...bar, x1: 0, x2: "p50_seconds" }),
      Plot.text(stages, {
        ...caption,
        text: "name",
        frameAnchor: "left",
        fill: "var(--ink)",
        lineWidth: (width - 170) / 13,
        textOverflow: "ellipsis",
      }),
      Plot.text(stages, { ...caption, text: figures, frameAnchor: "right" }),
    ],
  };
}

export function TimeInColumn({ flow }: { flow: Flow }) {
  const stages = stagesOf(flow);
  return (
    <Panel
      title="Time in each column"
      reading="Half of the cards stayed no longer than the solid bar, and 85% no longer than the pale one. Only time within this range counts, and a card's repeat visits add up."
      lacking={
        stages.every((stage) => stage.p50_seconds === null) && "Too few cards: a column needs 5 to have been in it."
      }
      table={{
        headings: ["Column", "Cards", "50% hours", "85% hours", "95% hours"],
        rows: stages.map((stage) => ({
          cells: [
            stage.name,
            stage.cards,
            hours(stage.p50_seconds),
            hours(stage.p85_seconds),
            hours(stage.p95_seconds),
          ],
        })),
      }}
    >
      <Chart label={stages.map((stage) => `${stage.name}: ${figures(stage)}`).join(". ")} data={flow} draw={draw} />
    </Panel>
  );
}
