import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { FileText } from "lucide-react";
import { noteListQuery, setNoteLink } from "@/api/notes";
import type { CardDetail } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Picker } from "@/ui/controls/Picker";
import { Row, RowSection } from "@/ui/layout/Page";
import { attempt } from "@/ui/overlays/toasts";

/** A card's notes, found in the board's list of notes, which names each one's cards and is kept live. */
export function LinkedNotes({ card, editable }: { card: CardDetail; editable: boolean }) {
  const notes = useQuery(noteListQuery(card.board_id)).data?.filter((note) => !note.archived_at) ?? [];
  const linked = notes.filter((note) => note.card_ids.includes(card.id));
  if ((editable ? notes : linked).length === 0) return null;

  return (
    <div className="text-part">
      {linked.length > 0 && (
        <RowSection title="Linked notes" level={3}>
          {linked.map(({ id, title }) => (
            <Row
              key={id}
              mark={<FileText className="faint" />}
              name={
                <Link
                  to="/boards/$boardId/notes/$noteId"
                  params={{ boardId: card.board_id, noteId: id }}
                  className="row-link"
                >
                  {title}
                </Link>
              }
            />
          ))}
        </RowSection>
      )}
      {editable && (
        <div className="text-buttons">
          <Picker
            trigger={
              <Button variant="ghost" icon={FileText}>
                Link a note
              </Button>
            }
            label="Notes"
            options={notes.map(({ id, title }) => ({ value: id, name: title }))}
            selected={linked.map(({ id }) => id)}
            onToggle={(id, ticked) =>
              attempt(`The note was not ${ticked ? "linked" : "unlinked"}`, () => setNoteLink(id, card, ticked))
            }
          />
        </div>
      )}
    </div>
  );
}
