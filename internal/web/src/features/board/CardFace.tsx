import { TextAlignStart } from "lucide-react";
import type { Card } from "@/api/types";

/** What a card shows on the board, at rest and while it is dragged. */
export function CardFace({ card }: { card: Card }) {
  return (
    <>
      <span className="card-face-title">{card.title}</span>
      <span className="card-face-facts">
        #{card.number}
        {card.has_description && <TextAlignStart role="img" aria-label="Has a description" />}
      </span>
    </>
  );
}
