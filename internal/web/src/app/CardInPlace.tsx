import { useQuery } from "@tanstack/react-query";
import { cardByKeyQuery, rememberedId } from "@/api/card-keys";
import { cardQuery } from "@/api/cards";
import { useRoom, useView } from "@/api/live/use-board";
import { isRefusal } from "@/api/problem";
import { LazyCardDialog } from "@/features/card/LazyCardDialog";
import { PicturesOf } from "@/ui/display/Avatar";
import { UnopenedCard } from "./OpenCard";

interface Props {
  /** A key, or an id. */
  name: string | number;
  onClose(): void;
}

/** A card's dialog over a page that is not its board. It follows the card to another board. */
export function CardInPlace({ name, onClose }: Props) {
  const known = typeof name === "string" ? rememberedId(name) : name;
  const lookUp = useQuery({ ...cardByKeyQuery(String(name)), enabled: known === undefined });
  const id = known ?? lookUp.data?.id;
  const read = useQuery({ ...cardQuery(id ?? 0), enabled: id !== undefined });
  const card = read.data;
  if (!card) return <UnopenedCard name={name} query={id === undefined ? lookUp : read} onClose={onClose} />;
  return <WithBoard key={card.board_id} boardId={card.board_id} cardId={card.id} name={name} onClose={onClose} />;
}

/** Joins the board's room, so that the dialog is as live as it is there. */
function WithBoard({ boardId, cardId, name, onClose }: Props & { boardId: number; cardId: number }) {
  const { view, ...query } = useView(boardId, {});
  useRoom(boardId, { denied: !view && isRefusal(query.error) });
  if (!view) return <UnopenedCard name={name} query={query} onClose={onClose} />;
  return (
    <PicturesOf people={view.board.members}>
      <LazyCardDialog key={cardId} board={view.board} cardId={cardId} onClose={onClose} />
    </PicturesOf>
  );
}
