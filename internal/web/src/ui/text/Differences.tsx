import { useMemo } from "react";
import { compareWords } from "./compare-words";

/** Marks the words that were removed and added. */
export function Differences({ before, after }: { before: string; after: string }) {
  return useMemo(
    () =>
      compareWords(before, after).map(({ value, added, removed, offset }) => {
        const Mark = added ? "ins" : removed ? "del" : "span";
        return <Mark key={offset}>{value}</Mark>;
      }),
    [before, after],
  );
}
