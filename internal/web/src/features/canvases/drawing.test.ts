import fc from "fast-check";
import { expect, test } from "vitest";
import { arrowOf, drawingOf, figureOf, kinds, sceneOf, withArrow, withFields, without } from "./drawing";

test("any scene can be drawn, and is saved as it was read", () => {
  const fields = fc.constantFrom(
    "id",
    "type",
    "x",
    "y",
    "width",
    "height",
    "color",
    "text",
    "card_id",
    "source",
    "own",
  );
  const values = fc.oneof(fc.jsonValue(), fc.constantFrom("a", "node-1", "card", "constructor", 1));
  const elements = fc.array(fc.dictionary(fields, values));
  const property = fc.property(elements, elements, (nodes, edges) => {
    const drawing = drawingOf({ nodes, edges });
    expect(sceneOf(drawing)).toEqual({ nodes, edges });
    expect(new Set(drawing.nodes.map(({ key }) => key)).size).toBe(nodes.length);
    for (const { kind, x, y, width, height } of drawing.nodes.map(figureOf)) {
      expect(Object.keys(kinds)).toContain(kind);
      expect([x, y, 1 / width, 1 / height].every(Number.isFinite)).toBe(true);
    }
  });
  fc.assert(property, { seed: 5 });
});

test("an edit keeps the fields that it is not about", () => {
  const drawing = drawingOf({ nodes: [{ id: 7, type: "cloud", own: [1] }], edges: [] });
  const moved = withFields(drawing, "nodes", new Map([["7", { x: 8 }]]));
  expect(sceneOf(moved).nodes).toEqual([{ id: 7, type: "cloud", own: [1], x: 8 }]);
});

test("an arrow to a node without an id still finds it after a save", () => {
  const connected = withArrow(drawingOf({ nodes: [{ id: "a" }, {}], edges: [] }), "a", "node-1");
  const { nodes, edges } = drawingOf({ ...sceneOf(connected), nodes: sceneOf(connected).nodes.toReversed() });
  expect(edges.map(arrowOf)).toMatchObject([{ source: nodes[1]?.key, target: nodes[0]?.key }]);
});

test("a deleted node takes its own arrows and no others", () => {
  const drawing = drawingOf({
    nodes: [{ id: "a" }, { id: "b" }],
    edges: [{ source: "a", target: "b" }, { source: "lost" }],
  });
  const left = without(drawing, { nodes: new Set(["a"]), edges: new Set() });
  expect(sceneOf(left)).toEqual({ nodes: [{ id: "b" }], edges: [{ source: "lost" }] });
});
