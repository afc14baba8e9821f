import { expect, test } from "vitest";
import { cardOf, FakeBoard } from "./fake-board";
import { foldCards } from "./fold";
import { changeFor, type LaneChange, withLaneChange } from "./lanes";
import { type Move, withMoves } from "./pending";
import { sumOf, viewOf } from "./view";

const card = cardOf(1, { label_ids: [1, 2] });
const move: Move = { card, columnId: 2, anchor: {}, lane: { kind: "label", from: 1, to: 3 } };

test.each([
  ["label:1", []],
  ["label:2", [1]],
  ["label:3", [1]],
  ["label:none", []],
])("a pending move from label 1 to label 3 shows the same in %s at every stage", (lane, ids) => {
  const server = new FakeBoard([card], { lane });
  let view = viewOf(server.snapshot(), server.spec);

  for (const written of [{}, { column_id: 2 }, { column_id: 2, label_ids: [2, 3] }]) {
    server.commit({ ...card, ...written });
    const before = view;
    view = foldCards(view, [1], server.lookUp([1]));
    for (const { lists, counts } of [withMoves(before, [move]), withMoves(view, [move])]) {
      expect([1, 2].map((column) => lists.get(column)?.cards.map(({ id }) => id))).toEqual([[], ids]);
      expect(sumOf(counts.byColumn)).toBe(ids.length);
    }
  }
});

test.each([
  [[1], [2]],
  [[1, 2], [2]],
  [
    [1, 3],
    [3, 2],
  ],
  [[], [2]],
  [[2], [2]],
  [[3], [2]],
  [
    [3, 4],
    [3, 4, 2],
  ],
])("a selection dragged from label 1 to 2 turns %j into %j", (before, after) => {
  const card = cardOf(1, { label_ids: before });
  const drag: LaneChange = { kind: "label", from: 1, to: 2 };
  const change = changeFor(card, drag);
  const moved = withLaneChange(card, change);
  expect(moved.label_ids).toEqual(after);
});
