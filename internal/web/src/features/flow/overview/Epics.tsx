import { Panel } from "@/features/flow/Panel";
import { formatOdds, mainConfidence } from "@/features/flow/Stats";
import { counted } from "@/ui/display/format";
import { formatDate } from "@/ui/display/plain-date";
import type { Overview } from "./overview";

type Epic = Overview["epics"][number];

function sureBy({ odds }: Epic, percent: number) {
  const found = odds.find(({ confidence }) => confidence === percent);
  return found ? formatOdds(found.date) : null;
}

function outlookOf({ cards, hidden_cards, odds, due_date }: Epic): string | null {
  if (cards === 0) return hidden_cards > 0 ? null : "Children done";
  if (odds.length === 0) return "Too little history";
  if (!due_date) return null;
  const surest = odds.findLast(({ date }) => date && date <= due_date)?.confidence;
  if (!surest) return "Likely late";
  return surest >= mainConfidence ? "On track" : "At risk";
}

export function Epics({ overview, onOpenCard }: { overview: Overview; onOpenCard(id: number): void }) {
  const { epics, more_epics } = overview;
  const partial = epics.filter((epic) => epic.hidden_cards > 0).map(({ key }) => key);
  return (
    <Panel
      title="Epics"
      reading="Unfinished cards with children, whoever is assigned. Each forecast supposes that the epic's cards are done next, so they cannot all come true."
      wide
      lacking={epics.length === 0 && "No unfinished card has children."}
      note={[
        partial.length > 0 && `Cards on boards that you cannot see are left out of ${partial.join(", ")}.`,
        more_epics > 0 && `Not shown: ${counted(more_epics, "more epic")}.`,
      ]
        .filter(Boolean)
        .join(" ")}
      onOpenCard={onOpenCard}
      table={{
        headings: ["Key", "Epic", "Progress", "Cards to go", "50% sure by", "85% sure by", "Due", "Outlook"],
        rows: epics.map((epic) => ({
          cardId: epic.card_id,
          cells: [
            epic.key,
            epic.title,
            `${epic.progress}%`,
            epic.cards,
            sureBy(epic, 50),
            sureBy(epic, mainConfidence),
            epic.due_date && formatDate(epic.due_date),
            outlookOf(epic),
          ],
        })),
      }}
    />
  );
}
