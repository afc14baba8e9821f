import { useMemo } from "react";
import { flatten } from "@/api/cache/flat";
import type { ShownView } from "@/api/cache/pending";
import { sumOf } from "@/api/cache/view";
import { usePendingEdits } from "./edits";
import { loadMore } from "./views";

/** A view as one sorted list, which is as live as the view is. `more` is null once all is loaded. */
export function useFlatList({ board, spec, lists, counts }: ShownView) {
  const edits = usePendingEdits((pending) => pending.edits);
  const flat = useMemo(() => {
    const { cards, more } = flatten({ spec, board, lists }, edits);
    return {
      cards,
      more: more && { ...more, load: () => loadMore({ board, spec }, more.after.column_id, more.cursor) },
    };
  }, [board, spec, lists, edits]);
  return { ...flat, total: sumOf(counts.byColumn) };
}
