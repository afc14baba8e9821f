import { Link } from "@tanstack/react-router";
import { Gauge } from "lucide-react";
import { causeName } from "@/features/flow/BlockedTime";
import { total } from "@/features/flow/numbers";
import { Panel } from "@/features/flow/Panel";
import { Stats } from "@/features/flow/Stats";
import { Throughput } from "@/features/flow/Throughput";
import { counted, formatCount, formatMoment } from "@/ui/display/format";
import { Notice } from "@/ui/display/Notice";
import { EmptyState } from "@/ui/layout/states";
import { Epics } from "./Epics";
import type { Overview } from "./overview";
import "@/features/flow/flow.css";

interface Props {
  overview: Overview;
  /** The figures are still those of an earlier choice. */
  busy: boolean;
  onOpenCard(id: number): void;
}

const shownOf = (listed: unknown[], all: number) =>
  all > listed.length && `The first ${formatCount(listed.length)} of ${formatCount(all)} are shown.`;

export function OverviewPanels({ overview, busy, onOpenCard }: Props) {
  const { boards, more_boards, aging, blocked } = overview;
  const sum = (figure: "in_progress" | "aging" | "blocked" | "finished") => total(boards.map((board) => board[figure]));
  if (boards.length === 0) {
    return (
      <EmptyState icon={Gauge} title="No boards to show">
        The overview covers only boards that you are a member of, and not archived ones.
      </EmptyState>
    );
  }
  return (
    <>
      {more_boards > 0 && (
        <Notice tone="warning">
          These figures leave out {counted(more_boards, "more board")}. Choose a team or some boards.
        </Notice>
      )}
      <div className="flow-panels" aria-busy={busy}>
        <section className="flow-summary" aria-label="Summary">
          <Stats
            stats={[
              { name: "In progress", value: counted(sum("in_progress"), "card") },
              { name: "Aging", value: counted(sum("aging"), "card") },
              { name: "Blocked", value: counted(sum("blocked"), "card") },
              { name: "Finished in 90 days", value: counted(sum("finished"), "card") },
            ]}
          />
        </section>
        <Panel
          title="Work in progress"
          reading="Each board's cards now, and those that it finished in the last 90 days. A name opens that board's Flow."
          wide
          table={{
            headings: ["Board", "To do", "In progress", "Aging", "Blocked", "Finished", "85% finish within, days"],
            rows: boards.map((b) => ({
              cells: [b.name, b.waiting, b.in_progress, b.aging, b.blocked, b.finished, b.p85_days],
              lead: (
                <Link to="/boards/$boardId/flow" params={{ boardId: b.board_id }}>
                  {b.name}
                </Link>
              ),
            })),
          }}
        />
        <Epics overview={overview} onOpenCard={onOpenCard} />
        <Panel
          title="Aging cards"
          reading="In progress for longer than 85% of their board's finished cards took."
          wide
          lacking={aging.length === 0 && "No card is older than usual."}
          note={shownOf(aging, sum("aging"))}
          onOpenCard={onOpenCard}
          table={{
            headings: ["Key", "Card", "Days", "Column"],
            rows: aging.map((card) => ({
              cardId: card.card_id,
              cells: [card.key, card.title, card.age_days, card.column],
            })),
          }}
        />
        <Panel
          title="Blocked cards"
          reading="Marked as blocked, or waiting for another card, longest first."
          wide
          lacking={blocked.length === 0 && "No cards are blocked."}
          note={shownOf(blocked, sum("blocked"))}
          onOpenCard={onOpenCard}
          table={{
            headings: ["Key", "Card", "Cause", "Since"],
            rows: blocked.map((card) => ({
              cardId: card.card_id,
              cells: [card.key, card.title, causeName(card), formatMoment(card.since)],
            })),
          }}
        />
        <Throughput flow={overview} reading="Each bar is the cards finished on one day, on all of these boards." />
      </div>
    </>
  );
}
