import { useLocatedCard } from "./card-lookup";

export const unseenCard = "A card that you cannot see";

function CardName({ id }: { id: number }) {
  const card = useLocatedCard(id);
  return card === null ? unseenCard.toLowerCase() : (card?.title ?? "…");
}

/** A card's present title, for use inside a sentence. */
export const cardName = (id: number) => <CardName id={id} />;
