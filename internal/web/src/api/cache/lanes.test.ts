import { expect, test } from "vitest";
import { cardOf, FakeBoard, fields } from "./fake-board";
import { foldCards } from "./fold";
import { changeFor, type LaneChange, laneChange, lanesOfCard, withLaneChange } from "./lanes";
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
  const change = changeFor(card, drag, { fields });
  const moved = withLaneChange(card, change, { fields });
  expect(moved.label_ids).toEqual(after);
});

test.each([
  ["priority:low", "priority:high", ["high"]],
  ["priority:low", "priority:none", [null]],
  ["blocked:false", "blocked:true", ["true"]],
  ["field:1:11", "field:1:12", [12]],
  ["field:1:11", "field:1:none", [null]],
  ["field:2:21", "field:2:23", [22, 23]],
  ["field:2:21", "field:2:none", [22]],
  ["field:3:false", "field:3:true", ["true"]],
])("a drag from %s to %s leaves the card in %j", (from, to, lanes) => {
  const change = laneChange(from, to);
  const moved = withLaneChange(cardOf(1, { priority: "low", fields: { 1: "S", 2: ["iOS", "Android"] } }), change, {
    fields,
  });
  expect(change && lanesOfCard(moved, change.kind, { fields })).toEqual(lanes);
});
