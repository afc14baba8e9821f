import { ChevronDown, ChevronsUp, ChevronUp, Equal } from "lucide-react";
import { Fact } from "./Fact";

export const priorities = [
  { value: "urgent", name: "Urgent", icon: ChevronsUp, tone: "danger" },
  { value: "high", name: "High", icon: ChevronUp, tone: "notable" },
  { value: "medium", name: "Medium", icon: Equal, tone: undefined },
  { value: "low", name: "Low", icon: ChevronDown, tone: undefined },
] as const;

export function PriorityMark({ priority }: { priority: string | null }) {
  const shown = priorities.find(({ value }) => value === priority);
  return (
    shown && (
      <Fact icon={shown.icon} label={`${shown.name} priority`} tone={shown.tone}>
        {shown.name}
      </Fact>
    )
  );
}
