import { revisionsOf } from "@/api/revisions";
import { useMentionable } from "@/api/teams";
import { cardText } from "@/api/text/subject";
import { useText } from "@/api/text/use-text";
import { useTicks } from "@/api/text/use-ticks";
import type { Board, CardDetail } from "@/api/types";
import { BodyField } from "@/ui/text/BodyField";
import { HistoryButton } from "@/ui/text/HistoryButton";
import { textRestoreActions } from "@/ui/text/restore-actions";

const words = {
  label: "Description",
  add: "Add a description",
  edit: "Edit description",
  none: "No description.",
  placeholder: "What is this about?",
};

export function Description({ board, card, editable }: { board: Board; card: CardDetail; editable: boolean }) {
  const text = cardText(card);
  const title = useText(text, "title");
  const body = useText(text, "body");
  return (
    <BodyField
      body={body}
      tasks={useTicks(text)}
      words={{ ...words, whose: `The description of ${card.key}` }}
      mentions={useMentionable(board)}
      editable={editable}
    >
      <HistoryButton
        revisions={revisionsOf(text)}
        restoreActions={editable ? textRestoreActions({ title, body }) : undefined}
      />
    </BodyField>
  );
}
