import type { Flow } from "@/api/flow";
import { counted } from "@/ui/display/format";

export const finishedCount = (flow: Flow) => flow.throughput.reduce((sum, cards) => sum + cards, 0);

interface StatsProps {
  stats: { name: string; value: string | null; main?: boolean }[];
  /** Stands in for a null value. */
  lacking?: string;
}

export function Stats({ stats, lacking = "Too few cards" }: StatsProps) {
  return (
    <dl className="flow-stats">
      {stats.map(({ name, value, main }) => (
        <div key={name} data-main={main || undefined}>
          <dt>{name}</dt>
          <dd>{value ?? <span className="faint">{lacking}</span>}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Summary({ flow }: { flow: Flow }) {
  const noneTimed = flow.cycle_time.cards === 0 && finishedCount(flow) > 0;
  const days = (count: number | null) => (count === null ? null : counted(count, "day"));
  return (
    <section className="flow-summary" aria-label="Summary">
      <Stats
        lacking={noneTimed ? "No cycle times" : undefined}
        stats={[
          { name: "85% finish within", value: days(flow.cycle_time.p85_days) },
          { name: "Half finish within", value: days(flow.cycle_time.p50_days) },
          { name: "Finished in this range", value: counted(finishedCount(flow), "card") },
          { name: "In progress now", value: counted(flow.in_progress, "card") },
        ]}
      />
    </section>
  );
}
