import { revisionsOf } from "@/api/revisions";
import { cardText } from "@/api/text/subject";
import { useText } from "@/api/text/use-text";
import { useTicks } from "@/api/text/use-ticks";
import type { CardDetail } from "@/api/types";
import { BodyField } from "@/ui/text/BodyField";
import { HistoryButton } from "@/ui/text/HistoryButton";

const words = {
  label: "Description",
  add: "Add a description",
  edit: "Edit description",
  none: "No description.",
  placeholder: "What is this about?",
};

export function Description({ card, editable }: { card: CardDetail; editable: boolean }) {
  const text = cardText(card);
  return (
    <BodyField
      body={useText(text, "body")}
      tasks={useTicks(text)}
      words={{ ...words, whose: `The description of #${card.number}` }}
      editable={editable}
    >
      <HistoryButton
        revisions={revisionsOf(text)}
        onRestore={editable ? ({ title, body }) => text.save({ title, body, version: text.version }) : undefined}
      />
    </BodyField>
  );
}
