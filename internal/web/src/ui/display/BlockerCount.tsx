import { Hourglass } from "lucide-react";
import { Fact } from "./Fact";
import { counted } from "./format";

/** How many unfinished cards a card waits for, if any. */
export function BlockerCount({ count }: { count: number }) {
  if (count === 0) return null;
  return (
    <Fact icon={Hourglass} label={`Blocked by ${counted(count, "card")}`} tone="danger">
      {counted(count, "blocker")}
    </Fact>
  );
}
