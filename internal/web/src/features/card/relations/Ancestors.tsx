import { ChevronRight } from "lucide-react";
import { useLocatedCard } from "@/api/card-lookup";
import { unseenCard } from "@/api/card-name";
import type { Card } from "@/api/types";
import { isArchived } from "@/api/vocabulary";
import { KindIcon } from "@/ui/display/KindIcon";
import { CardLink } from "./CardLink";

/** The path from the root down to the card's parent, as far up as the reader can see. */
export function Ancestors({ card }: { card: Card }) {
  if (card.parent_id === null) return null;
  return (
    <nav aria-label="Ancestors">
      <ol className="ancestors">
        <Ancestor id={card.parent_id} below={[card.id]} shownOn={card.board_id} />
      </ol>
    </nav>
  );
}

function Ancestor({ id, below, shownOn }: { id: number; below: number[]; shownOn: number }) {
  const card = useLocatedCard(id);
  // Cards read at different moments can seem to form a cycle.
  const above = card?.parent_id && !below.includes(card.parent_id) ? card.parent_id : null;
  return (
    <>
      {above && <Ancestor id={above} below={[...below, id]} shownOn={shownOn} />}
      <li>
        {card && <KindIcon kind={card.column_kind} />}
        {card ? <CardLink card={card} from={shownOn} /> : card === null ? unseenCard : "…"}
        {card && card.board_id !== shownOn && <span className="truncate">on {card.board_name}</span>}
        {card && isArchived(card) && <span className="ancestor-archived">(archived)</span>}
        <ChevronRight />
      </li>
    </>
  );
}
