import type { Flow, FlowFigures } from "@/api/flow";
import { counted, formatCount } from "@/ui/display/format";
import { formatDate } from "@/ui/display/plain-date";
import { formatDuration } from "./dates";
import { percentOf, total } from "./numbers";
import { type Stat, Stats } from "./Stats";

interface Measure {
  name: string;
  of(figures: FlowFigures): number | null;
  format(value: number): string;
}

const days = (count: number) => counted(count, "day");
const cards = (count: number) => counted(count, "card");

const measures: Measure[] = [
  { name: "85% finish within", of: (f) => f.cycle_time.p85_days, format: days },
  { name: "Half finish within", of: (f) => f.cycle_time.p50_days, format: days },
  { name: "Flow efficiency", of: (f) => percentOf(f.efficiency.share), format: (percent) => `${percent}%` },
  { name: "Time blocked", of: (f) => f.blocked.seconds, format: (time) => (time ? formatDuration(time) : "None") },
  { name: "Arrived in this range", of: (f) => total(f.arrived), format: cards },
  { name: "Finished in this range", of: (f) => total(f.throughput), format: cards },
];

function changeIn({ of, format }: Measure, flow: Flow, previous: FlowFigures): string {
  const [now, before] = [of(flow), of(previous)];
  if (before === null) return "Too few cards before";
  if (now === null) return `Was ${format(before)}`;
  if (format(now) === format(before)) return "No change";
  return `${now > before ? "Up" : "Down"} from ${format(before).toLowerCase()}`;
}

function basisOf({ days, previous }: Flow): string {
  if (!previous) return "There is nothing to compare with: the board had no cards before these days.";
  const dates = `${formatDate(previous.days[0] ?? "")} to ${formatDate(previous.days.at(-1) ?? "")}`;
  const fewer = `, which is only ${formatCount(previous.days.length)} of ${formatCount(days.length)} days`;
  return `Compared with ${dates}${previous.days.length < days.length ? fewer : ""}.`;
}

export function Summary({ flow, compared }: { flow: Flow; compared: boolean }) {
  const noneTimed = flow.cycle_time.cards === 0 && total(flow.throughput) > 0;
  const stats = measures.map((measure): Stat => {
    const value = measure.of(flow);
    return {
      name: measure.name,
      value: value === null ? null : measure.format(value),
      detail: flow.previous && changeIn(measure, flow, flow.previous),
    };
  });
  return (
    <section className="flow-summary" aria-label="Summary">
      <Stats
        lacking={noneTimed ? "No cycle times" : undefined}
        stats={[
          ...stats,
          { name: "In progress now", value: cards(flow.in_progress) },
          { name: "Unfinished now", value: cards(flow.burn_up.remaining) },
        ]}
      />
      {compared && <p className="flow-note">{basisOf(flow)}</p>}
    </section>
  );
}
