import { useEffect, useEffectEvent, useState } from "react";
import { boardQuery } from "@/api/boards";
import { hasStatus } from "@/api/problem";
import { queryClient } from "@/api/query-client";
import type { Board, ViewSpec } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";
import { withoutMissing } from "./filters";

/**
 * The server refuses a view that names a label, member, field or option that has gone. This takes those out of it.
 * Returns whether that is under way, so that the refusal need not be shown.
 */
export function useFilterRepair(boardId: number, spec: ViewSpec, error: Error | null, change: (to: ViewSpec) => void) {
  const refusal = hasStatus(error, 422) ? error : null;
  const [beyondRepair, setBeyondRepair] = useState<Error>();

  const repair = useEffectEvent((board: Board) => {
    const kept = withoutMissing(spec, board);
    if (!kept) return false;
    change(kept);
    toast({
      title: "The filter has changed",
      detail: "It named a label, member or field that this board no longer has.",
    });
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
