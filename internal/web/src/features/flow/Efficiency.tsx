import type { Flow } from "@/api/flow";
import { counted } from "@/ui/display/format";
import { Bars } from "./Bars";
import { formatDuration } from "./dates";
import { accent } from "./marks";
import { hours, percentOf, total } from "./numbers";
import { Panel } from "./Panel";

export function Efficiency({ flow }: { flow: Flow }) {
  const { cards, working_seconds, waiting_seconds, blocked_seconds } = flow.efficiency;
  const parts = [
    { name: "Working", size: working_seconds, color: accent },
    { name: "Waiting", size: waiting_seconds, color: "var(--flow-todo-1)" },
    { name: "Blocked", size: blocked_seconds, color: "var(--warning)" },
  ];
  const whole = total(parts.map(({ size }) => size));
  const figure = (size: number) => `${percentOf(size / whole)}%, ${formatDuration(size / cards)} a card`;
  const hasQueue = flow.stages.some((stage) => stage.waiting);
  return (
    <Panel
      title="Flow efficiency"
      reading="How the cards that finished spent their time from start to finish. Nights and weekends count."
      lacking={cards === 0 && "No card that finished on these days has a cycle time."}
      note={
        cards > 0 &&
        `Of ${counted(cards, "card")}.${hasQueue ? "" : " No column is marked as Waiting, so queues count as work: a column's menu sets that."}`
      }
      table={{
        headings: ["Spent", "Hours", "Percent"],
        rows: parts.map(({ name, size }) => ({ cells: [name, hours(size), percentOf(size / whole)] })),
      }}
    >
      <Bars whole={whole} bars={parts.map((part) => ({ ...part, figure: figure(part.size) }))} />
    </Panel>
  );
}
