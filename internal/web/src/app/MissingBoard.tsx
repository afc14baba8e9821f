import { useParams, useSearch } from "@tanstack/react-router";
import { JoinOffer } from "@/features/boards/JoinOffer";
import { useUnsavedCardText } from "@/features/card/use-unsaved-text";
import { useUnsavedNoteText } from "@/features/notes/use-unsaved-text";
import { UnsavedText } from "@/ui/text/UnsavedText";
import { NotFound } from "./NotFound";
import { useNamedCard } from "./use-named-card";

/** A board can go while someone is typing in one of its cards or notes, so this gives their text back. */
export function MissingBoard({ boardId }: { boardId: number }) {
  const { card } = useSearch({ from: "/signed-in/boards/$boardId" });
  const { id: cardId = 0 } = useNamedCard(boardId, card);
  const { noteId = 0 } = useParams({ strict: false });
  const unsaved = [useUnsavedCardText(cardId), useUnsavedNoteText(noteId)].filter(Boolean).join("\n\n");
  return (
    <div className="page-body">
      <JoinOffer boardId={boardId}>
        <NotFound title="This board is not available">
          {`It was deleted, or you are not one of its members.${unsaved && " What you had not saved is below, to copy."}`}
        </NotFound>
      </JoinOffer>
      {unsaved && <UnsavedText text={unsaved} />}
    </div>
  );
}
