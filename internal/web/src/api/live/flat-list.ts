import { useMemo } from "react";
import { flatten } from "@/api/cache/flat";
import type { ShownView } from "@/api/cache/pending";
import { sumOf } from "@/api/cache/view";
import { usePendingEdits } from "./edits";
import { loadMore } from "./views";

/** A view as one sorted list, which is as live as the view is. `more` is null once all is loaded. */
export function useFlatList({ board, spec, lists, counts }: ShownView) {
  const edits = usePendingEdits((pending) => pending.edits);
  const { cards, next } = useMemo(() => flatten({ spec, board, lists }, edits), [spec, board, lists, edits]);
  return {
    cards,
    total: sumOf(counts.byColumn),
    more: next && { cursor: next.cursor, load: () => loadMore({ board, spec }, next.columnId, next.cursor) },
  };
}
