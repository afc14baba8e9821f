import { useEffect, useEffectEvent, useState } from "react";
import { boardQuery } from "@/api/boards";
import { hasStatus } from "@/api/problem";
import { queryClient } from "@/api/query-client";
import type { Board, Filters } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";
import { withoutMissing } from "./filters";

/**
 * The server refuses a filter that names a label or member who has gone. This takes those out of it.
 * Returns whether that is under way, so that the refusal need not be shown.
 */
export function useFilterRepair(boardId: number, filters: Filters, error: Error | null, change: (to: Filters) => void) {
  const refusal = hasStatus(error, 422) ? error : null;
  const [beyondRepair, setBeyondRepair] = useState<Error>();

  const repair = useEffectEvent((board: Board) => {
    const kept = withoutMissing(filters, board);
    if (!kept) return false;
    change(kept);
    toast({ title: "The filter has changed", detail: "It named a label or member that this board no longer has." });
    return true;
  });

  useEffect(() => {
    if (!refusal) return;
    let current = true;
    void Promise.allSettled([queryClient.fetchQuery(boardQuery(boardId))]).then(([read]) => {
      if (current && !(read.status === "fulfilled" && repair(read.value))) setBeyondRepair(refusal);
    });
    return () => {
      current = false;
    };
  }, [refusal, boardId]);

  return refusal !== null && refusal !== beyondRepair;
}
