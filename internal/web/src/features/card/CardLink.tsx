import { Link } from "@tanstack/react-router";
import type { LocatedCard } from "@/api/types";

/** Opens another card. On the same board, the page and its filters stay as they are. */
export function CardLink({ card, from }: { card: LocatedCard; from: number }) {
  const shared = { className: "card-link truncate", title: card.title, children: card.title };
  return card.board_id === from ? (
    <Link to="." search={(rest) => ({ ...rest, card: card.id })} {...shared} />
  ) : (
    <Link to="/boards/$boardId" params={{ boardId: card.board_id }} search={{ card: card.id }} {...shared} />
  );
}
