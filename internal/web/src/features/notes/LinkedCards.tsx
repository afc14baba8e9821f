import { Link2, X } from "lucide-react";
import { useLocatedCards } from "@/api/card-lookup";
import { searchBoard, setNoteLink } from "@/api/notes";
import type { LocatedCard, Note } from "@/api/types";
import { placeOf } from "@/api/vocabulary";
import { Button, IconButton } from "@/ui/controls/Button";
import { CardPicker } from "@/ui/controls/CardPicker";
import { KindIcon } from "@/ui/display/KindIcon";
import { Row, RowSection } from "@/ui/layout/Page";
import { attempt } from "@/ui/overlays/toasts";

export function LinkedCards({
  note,
  editable,
  onOpenCard,
}: {
  note: Note;
  editable: boolean;
  onOpenCard(id: number): void;
}) {
  const cards = [...useLocatedCards(note.card_ids).cards.values()];
  const link = (card: LocatedCard, linked: boolean) =>
    attempt(`${card.key} was not ${linked ? "linked" : "unlinked"}`, () => setNoteLink(note.id, card, linked));

  return (
    <div className="text-part">
      {cards.length > 0 && (
        <RowSection title="Linked cards">
          {cards.map((card) => (
            <Row
              key={card.id}
              mark={<KindIcon kind={card.column_kind} />}
              name={
                <button type="button" className="row-link" onClick={() => onOpenCard(card.id)}>
                  {card.title}
                </button>
              }
              detail={`${card.key} · ${placeOf(card)}`}
            >
              {editable && (
                <IconButton
                  icon={X}
                  className="above-link"
                  label={`Unlink ${card.title}`}
                  onPress={() => link(card, false)}
                />
              )}
            </Row>
          ))}
        </RowSection>
      )}
      {editable && (
        <div className="text-buttons">
          <CardPicker
            trigger={
              <Button variant="ghost" icon={Link2}>
                Link a card
              </Button>
            }
            label="Link a card"
            search={(q, signal) => searchBoard(note.board_id, q, signal)}
            accept={({ id }) => !note.card_ids.includes(id)}
            onPick={(card) => link(card, true)}
          />
        </div>
      )}
    </div>
  );
}
