import type { Scene } from "@/api/types";

type Stored = Scene["nodes"][number];

/** A node or an edge exactly as it is stored, with a key that is unique even if its id is missing or taken. */
export interface Element {
  key: string;
  stored: Stored;
}

/** A scene being drawn. An edit changes only the fields that it is about, so what a script wrote is kept. */
export interface Drawing {
  nodes: Element[];
  edges: Element[];
}

export const kinds = {
  sticky: { name: "Sticky note", width: 160, height: 160, color: "yellow" },
  rectangle: { name: "Rectangle", width: 160, height: 80, color: "gray" },
  ellipse: { name: "Ellipse", width: 160, height: 96, color: "gray" },
  diamond: { name: "Diamond", width: 176, height: 112, color: "gray" },
  text: { name: "Text", width: 192, height: 48, color: "gray" },
  card: { name: "Card", width: 240, height: 88, color: "gray" },
} as const;
export type Kind = keyof typeof kinds;

export const colorNames = {
  gray: "Gray",
  yellow: "Yellow",
  red: "Red",
  green: "Green",
  blue: "Blue",
  purple: "Purple",
};

export const leastSize = 32;
const mostSize = 10_000;
const furthest = 1_000_000;

export type Figure = ReturnType<typeof figureOf>;

/** What to draw for a node. Each field that is missing or odd gets a default. */
export function figureOf({ stored }: Element, index: number) {
  const kind = oneOf(kinds, stored.type) ?? "rectangle";
  return {
    kind,
    x: within(stored.x, -furthest, furthest) ?? (index % 6) * 256,
    y: within(stored.y, -furthest, furthest) ?? Math.floor(index / 6) * 176,
    width: within(stored.width, leastSize, mostSize) ?? kinds[kind].width,
    height: within(stored.height, leastSize, mostSize) ?? kinds[kind].height,
    color: oneOf(colorNames, stored.color) ?? kinds[kind].color,
    text: textOf(stored.text),
    cardId: Number.isSafeInteger(stored.card_id) && Number(stored.card_id) > 0 ? Number(stored.card_id) : undefined,
  };
}

export const arrowOf = ({ stored }: Element) => ({
  source: textOf(stored.source),
  target: textOf(stored.target),
  text: textOf(stored.text),
});

export const drawingOf = ({ nodes, edges }: Scene): Drawing => ({
  nodes: keyed(nodes, "node"),
  edges: keyed(edges, "edge"),
});

export const sceneOf = ({ nodes, edges }: Drawing): Scene => ({
  nodes: nodes.map(({ stored }) => stored),
  edges: edges.map(({ stored }) => stored),
});

export function newElement(fields: Stored): Element {
  const key = [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
  return { key, stored: { id: key, ...fields } };
}

export function withFields(drawing: Drawing, part: keyof Drawing, fields: ReadonlyMap<string, Stored>): Drawing {
  const changed = drawing[part].map((element) =>
    fields.has(element.key) ? { ...element, stored: { ...element.stored, ...fields.get(element.key) } } : element,
  );
  return { ...drawing, [part]: changed };
}

export function withArrow(drawing: Drawing, source: string, target: string): Drawing {
  const exists = drawing.edges.map(arrowOf).some((arrow) => arrow.source === source && arrow.target === target);
  if (exists || source === target) return drawing;
  // An arrow names its ends by id, which a script's node may lack.
  const unnamed = drawing.nodes.filter(
    ({ key, stored }) => (key === source || key === target) && textOf(stored.id) !== key,
  );
  const named = withFields(drawing, "nodes", new Map(unnamed.map(({ key }) => [key, { id: key }])));
  return { ...named, edges: [...drawing.edges, newElement({ source, target })] };
}

export type Selection = Record<keyof Drawing, ReadonlySet<string>>;

/** Removes some elements, and the arrows of the nodes among them. */
export function without(drawing: Drawing, { nodes, edges }: Selection): Drawing {
  return {
    nodes: drawing.nodes.filter(({ key }) => !nodes.has(key)),
    edges: drawing.edges.filter((edge) => {
      const { source, target } = arrowOf(edge);
      return !edges.has(edge.key) && !nodes.has(source) && !nodes.has(target);
    }),
  };
}

function keyed(elements: Stored[], prefix: string): Element[] {
  const ids = new Set(elements.map(({ id }) => textOf(id)));
  const used = new Set([""]);
  return elements.map((stored, index) => {
    let key = textOf(stored.id);
    if (used.has(key)) for (key = `${prefix}-${index}`; ids.has(key); ) key += "+";
    used.add(key);
    return { key, stored };
  });
}

const textOf = (value: unknown) => (typeof value === "string" || typeof value === "number" ? String(value) : "");

const within = (value: unknown, least: number, most: number) =>
  typeof value === "number" ? Math.min(most, Math.max(least, value)) : undefined;

const oneOf = <Key extends string>(options: Record<Key, unknown>, value: unknown) =>
  typeof value === "string" && Object.hasOwn(options, value) ? (value as Key) : undefined;
