import { Clock, ClockAlert } from "lucide-react";
import { Fact } from "./Fact";
import { daysBetween, formatDate } from "./plain-date";

const soonDays = 3;
const nearDays: Record<number, string> = { [-1]: "Yesterday", 0: "Today", 1: "Tomorrow" };

interface Props {
  date: string;
  /** In the board's time zone. Without it, only lateness is marked. */
  today?: string;
  overdue: boolean;
  /** A finished card's date is not marked as urgent. */
  finished?: boolean;
}

const daysUntil = ({ date, today, finished }: Props) => (today && !finished ? daysBetween(today, date) : Number.NaN);

/** The word that is shown in place of a date that is near. */
export const nearDayOf = (due: Props) => nearDays[daysUntil(due)];

export function DueDate(due: Props) {
  const { date, today, overdue } = due;
  const daysLeft = daysUntil(due);
  const urgency = overdue || daysLeft < 0 ? "late" : daysLeft === 0 ? "today" : daysLeft <= soonDays ? "soon" : "none";
  const { words, tone } = urgencies[urgency];
  return (
    <Fact icon={urgency === "late" ? ClockAlert : Clock} label={`${words} ${formatDate(date)}`} tone={tone}>
      {nearDayOf(due) ?? formatDate(date, today)}
    </Fact>
  );
}

const urgencies = {
  late: { words: "Overdue, was due", tone: "danger" },
  today: { words: "Due today,", tone: "warning" },
  soon: { words: "Due soon,", tone: "notable" },
  none: { words: "Due", tone: undefined },
} as const;
