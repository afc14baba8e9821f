import type { Card } from "@/api/types";
import { Title } from "@/features/card/Title";
import type { FieldProps } from "@/features/card/use-field";
import { Value } from "./Property";

/** The title in a listing, which has no description. A title's save neither reads nor sends one. */
export function TitleValue({ card, editable }: FieldProps<Card>) {
  if (editable) return <Title card={{ ...card, description: "" }} editable />;
  return (
    <Value>
      <span className="truncate">{card.title}</span>
    </Value>
  );
}
