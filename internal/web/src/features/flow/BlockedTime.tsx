import type { Flow } from "@/api/flow";
import { counted } from "@/ui/display/format";
import { Bars } from "./Bars";
import { formatDuration } from "./dates";
import { hours } from "./numbers";
import { Panel } from "./Panel";

const mostBars = 5;

export const causeName = ({ reason, by_card }: { reason: string | null; by_card: boolean }) =>
  reason ?? (by_card ? "Another card" : "No reason given");

export function BlockedTime({ flow }: { flow: Flow }) {
  const { cards, seconds, causes } = flow.blocked;
  const more = causes.length > mostBars ? " The table has more causes." : "";
  return (
    <Panel
      title="Blocked time"
      reading="Time within this range that unfinished cards spent marked as blocked, or waiting for another card, by its cause."
      lacking={cards === 0 && "No cards were blocked on these days."}
      note={cards > 0 && `${counted(cards, "card")} lost ${formatDuration(seconds)} in all.${more}`}
      table={{
        headings: ["Cause", "Times", "Hours"],
        rows: causes.map((cause) => ({ cells: [causeName(cause), cause.times, hours(cause.seconds)] })),
      }}
    >
      <Bars
        whole={seconds}
        bars={causes.slice(0, mostBars).map((cause) => ({
          name: causeName(cause),
          size: cause.seconds,
          figure: `${formatDuration(cause.seconds)}, ${counted(cause.times, "time")}`,
          color: "var(--warning)",
        }))}
      />
    </Panel>
  );
}
