import { Link } from "@tanstack/react-router";
import { Ban } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { isBlocked } from "@/api/card-facts";
import type { LocatedCard } from "@/api/types";
import { DueDate } from "@/ui/display/DueDate";
import { Fact } from "@/ui/display/Fact";
import { KindIcon } from "@/ui/display/KindIcon";
import { PriorityMark } from "@/ui/display/Priority";
import { Row } from "@/ui/layout/Page";
import "./all-cards.css";

interface Props {
  card: LocatedCard;
  /** Opens the card over the list. Without it, or in a new tab, the link leads to the card's board. */
  onOpen?(card: LocatedCard): void;
  /** More facts, at the far end. */
  children?: ReactNode;
}

export const isClosed = ({ column_kind }: LocatedCard) => column_kind === "done" || column_kind === "dropped";

/** A card in a list that spans boards. */
export function CardRow({ card, onOpen, children }: Props) {
  function open(event: MouseEvent) {
    if (!onOpen || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    onOpen(card);
  }

  return (
    <Row
      mark={<KindIcon kind={card.column_kind} />}
      name={
        <Link
          to="/boards/$boardId"
          params={{ boardId: card.board_id }}
          search={{ card: card.key }}
          className="row-link"
          onClick={open}
        >
          {card.title}
        </Link>
      }
      detail={`${card.key} · ${card.board_name} · ${card.column_name}`}
    >
      <span className="row-facts">
        {isBlocked(card) && <Fact icon={Ban} label="Blocked" tone="danger" />}
        <PriorityMark priority={card.priority} />
        {card.due_date && (
          <DueDate date={card.due_date} today={card.board_today} overdue={card.overdue} finished={isClosed(card)} />
        )}
        {children}
      </span>
    </Row>
  );
}
