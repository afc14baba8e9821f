import type { Card } from "@/api/types";
import { Value } from "./Property";
import { Title } from "./Title";
import type { FieldProps } from "./use-field";

/** The title in a listing, which has no description. A title's save neither reads nor sends one. */
export function TitleValue({ card, editable }: FieldProps<Card>) {
  if (editable) return <Title card={{ ...card, description: "" }} editable />;
  return (
    <Value>
      <span className="truncate">{card.title}</span>
    </Value>
  );
}
