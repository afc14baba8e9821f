import { editCard } from "@/api/cards";
import type { Card } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { DateValue } from "./DateValue";

export function Start({ board, card, editable }: FieldProps<Card>) {
  const [date, change] = useField(card, "start_date", "The start date was not changed");
  return (
    <DateValue
      name="Start date"
      prompt="Set a start date"
      draftKey={`card.${card.id}.start`}
      date={date}
      today={board.today}
      editable={editable}
      onChange={(start_date) =>
        change(
          () => start_date,
          () => editCard(card.id, { start_date }),
        )
      }
    />
  );
}
