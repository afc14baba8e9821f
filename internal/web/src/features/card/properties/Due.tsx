import { isFinished } from "@/api/card-facts";
import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Card } from "@/api/types";
import { type FieldProps, useField } from "@/features/card/use-field";
import { DatePicker } from "@/ui/controls/DatePicker";
import { DueDate, nearDayOf } from "@/ui/display/DueDate";
import { formatDate } from "@/ui/display/plain-date";
import { Value, ValueButton } from "./Property";

export function Due({ board, card, editable }: FieldProps<Card>) {
  const [date, change] = useField(card, "due_date", "The due date was not changed");
  const draft = useDraft<string>(`card.${card.id}.due`);
  const overdue = card.overdue && date === card.due_date;
  const due = date ? { date, today: board.today, overdue, finished: isFinished(card, board) } : undefined;
  const shown = due && <DueDate {...due} />;
  if (!editable) return <Value>{shown}</Value>;

  return (
    <DatePicker
      label="Due date"
      trigger={
        <ValueButton
          name="Due date"
          words={due && [nearDayOf(due), formatDate(due.date), overdue && "overdue"].filter(Boolean).join(", ")}
          prompt="Set a due date"
          unsaved={draft[0] !== null}
        >
          {shown}
        </ValueButton>
      }
      value={date}
      draft={draft}
      today={board.today}
      onChange={(due_date) =>
        change(
          () => due_date,
          () => editCard(card.id, { due_date }),
        )
      }
    />
  );
}
