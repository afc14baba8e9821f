import { diffLines, diffWordsWithSpace } from "diff";

const patience = { timeout: 300 };

/** The words that were kept, removed and added. Texts too unlike for that are compared by line, or whole. */
export function compareWords(before: string, after: string) {
  const changes = diffWordsWithSpace(before, after, patience) ??
    diffLines(before, after, patience) ?? [
      { value: before, removed: true, added: false },
      { value: after, removed: false, added: true },
    ];
  let offset = 0;
  return changes
    .filter(({ value }) => value !== "")
    .map(({ value, added, removed }) => {
      offset += value.length;
      return { value, added, removed, offset };
    });
}
