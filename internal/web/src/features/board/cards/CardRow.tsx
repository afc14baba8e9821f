import { memo } from "react";
import type { Board, Card } from "@/api/types";
import { useDrag, useDragHandle, useDropEdge } from "@/features/board/drag/drag-state";
import { CardFace } from "./CardFace";
import { useCardClicks } from "./use-card-clicks";

interface Props {
  card: Card;
  board: Board;
  index: number;
  /** Of the whole column, which a screen reader cannot count when only some rows are drawn. */
  count: number;
  start: number;
  /** Given to a row that is far out of sight, so that the browser need not style or lay out what is in it. */
  height?: number;
  draggable: boolean;
  /** One card of a list is a stop for Tab. The arrow keys reach the others. */
  tabStop: boolean;
  measure(row: HTMLLIElement | null): void;
  onOpenCard(id: number): void;
}

export const CardRow = memo(function CardRow({
  card,
  board,
  index,
  count,
  start,
  height,
  draggable,
  tabStop,
  measure,
  onOpenCard,
}: Props) {
  const edge = useDropEdge("card", card.id);
  const lifted = useDrag(({ item }) => item?.kind === "card" && item.card.id === card.id);
  return (
    <li
      ref={measure}
      className="card-row"
      style={{ transform: `translateY(${start}px)`, height, contentVisibility: height ? "auto" : undefined }}
      aria-posinset={index + 1}
      aria-setsize={Number.isFinite(count) ? count : -1}
      data-index={index}
      data-card-id={card.id}
      data-card-key={card.key}
      data-drop-edge={edge}
      data-lifted={lifted || undefined}
    >
      <CardButton {...{ card, board, draggable, tabStop, onOpenCard }} />
    </li>
  );
});

/** Apart from its row, which is redrawn whenever it shifts. */
const CardButton = memo(function CardButton(props: Omit<Props, "index" | "count" | "start" | "height" | "measure">) {
  const { card, board, draggable, tabStop, onOpenCard } = props;
  const handle = useDragHandle({ kind: "card", card }, draggable);
  const clicks = useCardClicks(card, draggable, onOpenCard);
  return (
    <button type="button" className="card" tabIndex={tabStop ? 0 : -1} {...clicks} {...handle}>
      <CardFace card={card} board={board} />
    </button>
  );
});
