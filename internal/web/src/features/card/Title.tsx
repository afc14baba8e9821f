import { cardText } from "@/api/text/subject";
import { useText } from "@/api/text/use-text";
import type { CardDetail } from "@/api/types";
import { TitleField } from "@/ui/text/TitleField";

export function Title({ card, editable }: { card: CardDetail; editable: boolean }) {
  return <TitleField title={useText(cardText(card), "title")} of={card.key} editable={editable} level={3} />;
}
