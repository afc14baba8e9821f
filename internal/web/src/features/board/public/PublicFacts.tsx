import { Ban } from "lucide-react";
import type { PublicCard, PublicColumn } from "@/api/types";
import { DescriptionFact } from "@/features/board/cards/DescriptionFact";
import { DueDate } from "@/ui/display/DueDate";
import { Fact } from "@/ui/display/Fact";
import { LabelChip } from "@/ui/display/LabelChip";
import "@/features/board/cards/card-face.css";

export function PublicLabels({ card: { labels } }: { card: PublicCard }) {
  if (labels.length === 0) return null;
  return (
    <span className="card-face-labels">
      {labels.map((label) => (
        <LabelChip key={label.name} {...label} />
      ))}
    </span>
  );
}

export function PublicFacts({ card, today, column }: { card: PublicCard; today: string; column?: PublicColumn }) {
  const finished = column?.kind === "done" || column?.kind === "dropped";
  return (
    <>
      {card.blocked && (
        <Fact icon={Ban} label="Blocked" tone="danger">
          Blocked
        </Fact>
      )}
      {card.due_date && <DueDate date={card.due_date} today={today} overdue={card.overdue} finished={finished} />}
      <DescriptionFact card={card} />
    </>
  );
}
