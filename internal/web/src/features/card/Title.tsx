import type { CardDetail } from "@/api/types";
import { pressed } from "@/ui/keys";
import { Clash } from "./Clash";
import { useCardText } from "./use-card-text";

export function Title({ card, editable }: { card: CardDetail; editable: boolean }) {
  const title = useCardText(card, "title");
  if (!editable) return <h3 className="card-title">{card.title}</h3>;

  function finish() {
    if (title.text.trim() === "") title.discard();
    else if (title.theirs === null) title.save();
  }

  return (
    <div className="card-text">
      <textarea
        className="text-area card-title"
        aria-label="Title"
        rows={1}
        value={title.text}
        onChange={(event) => title.type(event.target.value.replace(/\s*\n\s*/g, " "))}
        onBlur={finish}
        onKeyDown={(event) => {
          // Escape closes the dialog, and a field that leaves the page is never blurred.
          if (pressed(event, "Escape")) finish();
          if (!pressed(event, "Enter")) return;
          event.preventDefault();
          finish();
        }}
      />
      {title.isUnsaved && <small className="faint">{title.isSaving ? "Saving…" : "Not saved yet. Enter saves."}</small>}
      <Clash text={title} />
    </div>
  );
}
