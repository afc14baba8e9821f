import { Link } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { rememberKey } from "@/api/card-keys";
import type { Card } from "@/api/types";

interface Props {
  card: Pick<Card, "id" | "key" | "board_id">;
  /** The board that is open. */
  from?: number;
  className: string;
  title?: string;
  children: ReactNode;
}

/** Opens another card. On the same board, the page and its filters stay as they are. */
export function LinkToCard({ card, from, ...rest }: Props) {
  const shared = { ...rest, onClick: () => rememberKey(card) };
  return card.board_id === from ? (
    <Link to="." search={(search) => ({ ...search, card: card.key })} {...shared} />
  ) : (
    <Link to="/boards/$boardId" params={{ boardId: card.board_id }} search={{ card: card.key }} {...shared} />
  );
}

export function CardLink({ card, from }: { card: Card; from: number }) {
  return (
    <LinkToCard card={card} from={from} className="card-link truncate" title={card.title}>
      {card.title}
    </LinkToCard>
  );
}
