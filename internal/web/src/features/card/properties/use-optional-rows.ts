import { useState } from "react";

/**
 * Which of the properties that are hidden while empty to show. One that has been in sight stays until the card
 * is closed, so that clearing a value does not take the focus away with its row.
 */
export function useOptionalRows(filled: readonly string[]) {
  const [seen, setSeen] = useState(filled);
  const [expanded, setExpanded] = useState(false);
  const fresh = filled.filter((key) => !seen.includes(key));
  if (fresh.length > 0) setSeen([...seen, ...fresh]);
  return {
    expanded,
    shows: (key: string) => expanded || seen.includes(key),
    toggle() {
      setExpanded(!expanded);
      setSeen(filled);
    },
  };
}
