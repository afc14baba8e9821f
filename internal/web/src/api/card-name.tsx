import { useLocatedCard } from "./card-lookup";

export const unseenCard = "A card that you cannot see";

function CardName({ id }: { id: number }) {
  const card = useLocatedCard(id);
  return card === null ? "a card that was deleted or that you cannot see" : (card?.title ?? "…");
}

/** A card's present title, for use inside a sentence. */
export const cardName = (id: number) => <CardName id={id} />;
