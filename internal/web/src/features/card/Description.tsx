import { Pencil } from "lucide-react";
import { useState } from "react";
import type { CardDetail } from "@/api/types";
import { Button } from "@/ui/Button";
import { focusAtEnd, pressed } from "@/ui/keys";
import { Markdown } from "@/ui/Markdown";
import { Clash } from "./Clash";
import { useCardText } from "./use-card-text";

export function Description({ card, editable }: { card: CardDetail; editable: boolean }) {
  const description = useCardText(card, "description");
  const [editing, setEditing] = useState(description.isUnsaved);
  const close = () => setEditing(false);

  // Typed text stays in sight even if the card was archived, or our role lowered, in the meantime.
  if (!(editing && editable) && !description.isUnsaved) {
    return (
      <div className="card-text">
        {card.description && <Markdown>{card.description}</Markdown>}
        {editable ? (
          <Button variant="ghost" icon={Pencil} className="card-edit" onPress={() => setEditing(true)}>
            {card.description ? "Edit description" : "Add a description"}
          </Button>
        ) : (
          !card.description && <p className="faint">No description.</p>
        )}
      </div>
    );
  }

  function discard() {
    description.discard();
    close();
  }

  return (
    <div className="card-text">
      <textarea
        ref={focusAtEnd}
        className="input text-area card-description"
        aria-label="Description"
        placeholder="What is this about?"
        value={description.text}
        onChange={(event) => description.type(event.target.value)}
        onKeyDown={(event) => pressed(event, "Enter") && (event.ctrlKey || event.metaKey) && description.save(close)}
      />
      <Clash text={description} onSettled={close} />
      {description.theirs === null && (
        <div className="actions">
          <small className="faint">
            {description.isUnsaved ? "Draft kept in this browser" : "Markdown works here"}
          </small>
          <Button onPress={discard}>{description.isUnsaved ? "Discard" : "Cancel"}</Button>
          <Button variant="primary" busy={description.isSaving} onPress={() => description.save(close)}>
            Save
          </Button>
        </div>
      )}
    </div>
  );
}
