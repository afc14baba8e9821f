import { SquareCheck, TextAlignStart } from "lucide-react";
import type { Card } from "@/api/types";
import { Fact } from "@/ui/display/Fact";
import { counted } from "@/ui/display/format";

/** How many of a description's tasks are done or, if it has none, that there is a description. */
export function DescriptionFact({ card }: { card: Pick<Card, "has_description" | "tasks_done" | "tasks_total"> }) {
  const { has_description, tasks_done, tasks_total } = card;
  if (tasks_total === 0) return has_description && <TextAlignStart role="img" aria-label="Has a description" />;
  return (
    <Fact
      icon={SquareCheck}
      label={`${tasks_done} of ${counted(tasks_total, "task")} done`}
      tone={tasks_done === tasks_total ? "success" : undefined}
    >
      {tasks_done}/{tasks_total}
    </Fact>
  );
}
