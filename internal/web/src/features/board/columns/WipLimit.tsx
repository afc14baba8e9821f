import { Lock, TriangleAlert } from "lucide-react";
import type { Column } from "@/api/types";
import { counted, formatCount } from "@/ui/display/format";

/** A limit counts all of a column's cards, whatever the filters hide. */
export function WipLimit({
  column: { wip_limit, wip_mode },
  count,
  total,
}: {
  column: Column;
  count: number;
  total: number;
}) {
  if (wip_limit === null) return null;
  const over = total > wip_limit;
  const full = wip_mode === "hard" && total >= wip_limit;
  const status = over ? "Over the limit: " : full ? "Full: " : "";
  const meaning = `${status}${counted(total, "card")}, with a ${wip_mode} limit of ${formatCount(wip_limit)}`;
  return (
    <span
      className="wip-limit"
      role="img"
      aria-label={meaning}
      title={meaning}
      data-state={over ? "over" : full ? "full" : undefined}
    >
      {over ? <TriangleAlert /> : wip_mode === "hard" && <Lock />}
      {count === total ? "max" : `${formatCount(total)} /`} {formatCount(wip_limit)}
    </span>
  );
}
