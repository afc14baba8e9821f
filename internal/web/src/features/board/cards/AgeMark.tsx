import { Hourglass } from "lucide-react";
import { useOldAge } from "@/api/flow";
import type { Card } from "@/api/types";
import { counted } from "@/ui/display/format";
import "./age-mark.css";

/** Marks a card in progress that is older than the board's 85th percentile. */
export function AgeMark({ card }: { card: Card }) {
  const age = useOldAge(card);
  if (!age) return null;
  const meaning = `In progress for ${counted(age.days, "day")}; 85% of cards finish within ${age.usualDays}`;
  return (
    <span className="age-mark" role="img" aria-label={meaning} title={meaning}>
      <Hourglass />
      {age.days} d
    </span>
  );
}
