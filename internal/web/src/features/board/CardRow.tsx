import { memo } from "react";
import type { Board, Card } from "@/api/types";
import { CardFace } from "./CardFace";
import { useDrag, useDragHandle, useDropEdge } from "./drag-state";

interface Props {
  card: Card;
  board: Board;
  index: number;
  /** Of the whole column, which a screen reader cannot count when only some rows are drawn. */
  count: number;
  start: number;
  draggable: boolean;
  measure(row: HTMLLIElement | null): void;
  onOpenCard(id: number): void;
}

export const CardRow = memo(function CardRow({
  card,
  board,
  index,
  count,
  start,
  draggable,
  measure,
  onOpenCard,
}: Props) {
  const handle = useDragHandle({ kind: "card", card }, draggable);
  const edge = useDropEdge("card", card.id);
  const lifted = useDrag(({ item }) => item?.kind === "card" && item.card.id === card.id);
  return (
    <li
      ref={measure}
      className="card-row"
      style={{ transform: `translateY(${start}px)` }}
      aria-posinset={index + 1}
      aria-setsize={count}
      data-index={index}
      data-card-id={card.id}
      data-drop-edge={edge}
      data-lifted={lifted || undefined}
    >
      <button type="button" className="card" onClick={() => onOpenCard(card.id)} {...handle}>
        <CardFace card={card} board={board} />
      </button>
    </li>
  );
});
