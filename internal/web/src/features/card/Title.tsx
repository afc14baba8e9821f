import { type CardWithText, cardText } from "@/api/text/subject";
import { useText } from "@/api/text/use-text";
import { TitleField } from "@/ui/text/TitleField";

export function Title({ card, editable }: { card: CardWithText; editable: boolean }) {
  return <TitleField title={useText(cardText(card), "title")} of={card.key} editable={editable} level={3} />;
}
