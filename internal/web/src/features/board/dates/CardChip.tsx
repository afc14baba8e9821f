import { Ban, ClockAlert } from "lucide-react";
import { memo } from "react";
import { canEdit } from "@/api/boards";
import { isBlocked, isFinished } from "@/api/card-facts";
import type { Board, Card } from "@/api/types";
import { dragHandle } from "@/features/board/drag/DragSurface";
import { KindIcon } from "@/ui/display/KindIcon";
import { dateDrag, useDateDrag } from "./date-drag";
import { describeCard } from "./date-words";

interface FaceProps {
  card: Card;
  board: Board;
}

export function ChipFace({ card, board }: FaceProps) {
  const kind = board.columns.find(({ id }) => id === card.column_id)?.kind ?? "todo";
  return (
    <>
      {card.overdue ? <ClockAlert className="date-alert" /> : <KindIcon kind={kind} />}
      <span className={isFinished(card, board) ? "truncate faint" : "truncate"}>{card.title}</span>
      {isBlocked(card) && <Ban className="date-alert" />}
    </>
  );
}

interface Props extends FaceProps {
  tabStop: boolean;
  onOpenCard(id: number): void;
}

/** A card on one line, which can be carried to a day. */
export const CardChip = memo(function CardChip({ card, board, tabStop, onOpenCard }: Props) {
  const grip = dragHandle(dateDrag, { card }, canEdit(board));
  const lifted = useDateDrag((drag) => drag.grip?.card.id === card.id);
  const label = describeCard(card, board);
  return (
    <button
      type="button"
      className="date-chip"
      tabIndex={tabStop ? 0 : -1}
      aria-label={label}
      title={label}
      data-stop={card.id}
      data-lifted={lifted || undefined}
      onClick={() => onOpenCard(card.id)}
      {...grip}
    >
      <ChipFace card={card} board={board} />
    </button>
  );
});
