import { Check } from "lucide-react";
import type { Board, Card, CustomField } from "@/api/types";
import { textsOf } from "@/ui/display/field-value";
import { formatDate } from "@/ui/display/plain-date";

/** The custom fields that the board shows on its cards. */
export function FaceFields({ card, board }: { card: Card; board: Board }) {
  const fields = board.fields.filter(({ id, on_face }) => on_face && (card.fields[id] ?? false) !== false);
  if (fields.length === 0) return null;

  function words({ id, type }: CustomField) {
    const text = textsOf(card.fields[id]).join(", ");
    return type === "date" ? formatDate(text, board.today) : text.replace(type === "url" ? /^https?:\/\//i : "", "");
  }
  return (
    <span className="card-face-fields">
      {fields.map((field) => (
        <span key={field.id} className="truncate">
          {field.type === "checkbox" ? (
            <>
              <Check role="img" aria-label="Ticked:" /> {field.name}
            </>
          ) : (
            <>
              {field.name} <b>{words(field)}</b>
            </>
          )}
        </span>
      ))}
    </span>
  );
}
