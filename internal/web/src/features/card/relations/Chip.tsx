import { useParams } from "@tanstack/react-router";
import { useMentionedCard } from "@/api/card-lookup";
import { KindIcon } from "@/ui/display/KindIcon";
import type { ChipProps } from "@/ui/markdown/card-chip";
import { LinkToCard } from "./CardLink";
import "./chip.css";

/** A card that a text names, as it is now. */
export function Chip({ name, children }: ChipProps) {
  const { boardId } = useParams({ strict: false });
  const card = useMentionedCard(name.includes(":") ? name : `${boardId ?? 0}:${name}`);
  if (!card) return children;
  const place = card.archived_at ? "Archived" : card.column_name;
  return (
    <LinkToCard card={card} from={boardId} className="card-chip" title={`${card.title}\n${card.board_name} · ${place}`}>
      <KindIcon kind={card.column_kind} />
      <span className="card-chip-key">{card.key}</span> <span className="truncate">{card.title}</span>
    </LinkToCard>
  );
}
