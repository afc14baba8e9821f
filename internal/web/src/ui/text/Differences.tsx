import { diffLines, diffWordsWithSpace } from "diff";
import { useMemo } from "react";

const patience = { timeout: 300 };

/** Marks the words that were removed and added. Texts too unlike for that are compared by line, or whole. */
export function Differences({ before, after }: { before: string; after: string }) {
  return useMemo(() => {
    const changes = diffWordsWithSpace(before, after, patience) ??
      diffLines(before, after, patience) ?? [
        { value: before, removed: true, added: false },
        { value: after, removed: false, added: true },
      ];
    let offset = 0;
    return changes.map(({ value, added, removed }) => {
      const Mark = added ? "ins" : removed ? "del" : "span";
      offset += value.length;
      return <Mark key={offset}>{value}</Mark>;
    });
  }, [before, after]);
}
