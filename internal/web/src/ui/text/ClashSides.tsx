import { useMemo } from "react";
import { compareWords } from "./compare-words";

const sideNames = { mine: "Mine", theirs: "Theirs" };
type Side = keyof typeof sideNames;

/** Both sides of a clash with the words that differ marked. They are shown as source, where nothing that differs is hidden. */
export function ClashSides({ mine, theirs, dropped }: Record<Side, string> & { dropped?: Side }) {
  const changes = useMemo(() => compareWords(withoutGaps(mine), withoutGaps(theirs)), [mine, theirs]);
  return (["mine", "theirs"] as const).map((side) => {
    const own = changes.filter(({ added, removed }) => !(side === "mine" ? added : removed));
    return (
      <figure key={side} data-dropped={dropped === side || undefined}>
        <figcaption>{sideNames[side]}</figcaption>
        {own.length === 0 ? (
          <p className="faint">Deleted</p>
        ) : (
          <p>
            {own.map(({ value, added, removed, offset }) =>
              added || removed ? <mark key={offset}>{value}</mark> : shortened(value),
            )}
          </p>
        )}
      </figure>
    );
  });
}

/** Keeps the first line's indentation, which may be all that differs. */
const withoutGaps = (text: string) => text.replace(/^\s*\n/, "").trimEnd();

const contextLines = 3;

function shortened(shared: string) {
  const lines = shared.split("\n");
  if (lines.length <= 3 * contextLines) return shared;
  return [...lines.slice(0, contextLines), "…", ...lines.slice(-contextLines)].join("\n");
}
