import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Card } from "@/api/types";
import type { FieldProps } from "@/features/card/use-field";
import { InlineInput } from "@/ui/controls/InlineInput";
import { Value } from "./Property";

export function Estimate({ card, editable }: FieldProps<Card>) {
  const text = String(card.estimate ?? "");
  const draft = useDraft<string>(`card.${card.id}.estimate`);
  if (!editable) return <Value>{text}</Value>;
  return (
    <InlineInput
      label="Estimate"
      placeholder="Add an estimate"
      inputMode="decimal"
      value={text}
      draft={draft}
      failure="The estimate was not saved"
      onSave={async (typed) => editCard(card.id, { estimate: parseEstimate(typed) })}
    />
  );
}

/** Takes a comma as the decimal mark too. "1,000" has three decimals, so it is refused and not misread. */
function parseEstimate(typed: string): number | null {
  if (typed === "") return null;
  const estimate = Number(typed.replace(",", "."));
  if (/^\d*([.,]\d{0,2})?$/.test(typed) && estimate <= 1_000_000) return estimate;
  throw new Error("An estimate is a number from 0 to 1000000, with at most two decimals.");
}
