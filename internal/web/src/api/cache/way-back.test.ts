import fc from "fast-check";
import { expect, test } from "vitest";
import type { Card } from "@/api/types";
import type { Move } from "./pending";
import { movesBack } from "./way-back";

const ids = [1, 2, 3, 4, 5, 6, 7, 8];

function apply(column: number[], { card, anchor }: Move): number[] {
  const rest = column.filter((id) => id !== card.id);
  const neighbour = anchor.before_id ?? anchor.after_id;
  if (!neighbour) return [...rest, card.id];
  expect(rest).toContain(neighbour);
  return rest.toSpliced(rest.indexOf(neighbour) + (anchor.after_id ? 1 : 0), 0, card.id);
}

test("moved cards return to their old order, whichever of their neighbours have left meanwhile", () => {
  const scene = fc.property(fc.shuffledSubarray(ids), fc.subarray(ids), fc.boolean(), (moved, taken, sameColumn) => {
    const left = ids.filter((id) => moved.includes(id) || !taken.includes(id));
    const column = [...(sameColumn ? moved : []), ...left.filter((id) => !moved.includes(id))];
    const origins = moved.map((id) => ({ card: { id } as Card, columnId: 1, order: ids }));

    expect(movesBack(origins, (id) => column.includes(id)).reduce(apply, column)).toEqual(left);
  });
  fc.assert(scene, { seed: 1, numRuns: 500 });
});
