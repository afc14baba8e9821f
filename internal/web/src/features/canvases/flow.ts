import { type Edge, MarkerType, type Node } from "@xyflow/react";
import { createContext } from "react";
import { arrowOf, type Drawing, type Element, type Figure, figureOf, kinds, type Selection } from "./drawing";

export type FigureNode = Node<Figure, "figure">;

/** `track` counts from 1 among the arrows that join the same two figures in one direction. It is 0 for a lone arrow. */
export type ArrowEdge = Edge<{ track: number }, "arrow">;

export const nothing: Selection = { nodes: new Set(), edges: new Set() };

/** What a figure can do to the surface that it is on. `editing` is absent for someone who only watches. */
export const SurfaceContext = createContext<{
  openCard?(id: number): void;
  editing?: {
    typingIn?: string;
    type(key: string, text: string): void;
    stopTyping(): void;
    settle(): void;
  };
}>({});

/** React Flow redraws a node only when it is a new object. */
const drawn = new WeakMap<Element, FigureNode>();

export function flowNodes({ nodes }: Drawing, selection: Selection): FigureNode[] {
  return nodes.map((element, index) => {
    const selected = selection.nodes.has(element.key);
    const known = drawn.get(element);
    if (known?.selected === selected) return known;

    const figure = figureOf(element, index);
    const { x, y, width, height } = figure;
    const node: FigureNode = {
      id: element.key,
      type: "figure",
      data: figure,
      position: { x, y },
      width,
      height,
      measured: { width, height },
      selected,
      ariaLabel: nameOf(figure),
    };
    drawn.set(element, node);
    return node;
  });
}

/** An edge that lacks an end stays in the scene, undrawn. */
export function flowEdges({ edges }: Drawing, nodes: FigureNode[], selection: Selection): ArrowEdge[] {
  const figures = new Map(nodes.map(({ id, data }) => [id, data]));
  const arrows = new Map<string, string[]>();
  const between = (source: string, target: string) => arrows.get(`${source}\0${target}`) ?? [];
  for (const element of edges) {
    const { source, target } = arrowOf(element);
    arrows.set(`${source}\0${target}`, [...between(source, target), element.key]);
  }

  return edges.flatMap((element) => {
    const { source, target, text } = arrowOf(element);
    const [from, to] = [figures.get(source), figures.get(target)];
    if (!from || !to || from === to) return [];
    const [same, opposite] = [between(source, target), between(target, source)];
    return {
      id: element.key,
      type: "arrow",
      data: { track: same.length + opposite.length > 1 ? same.indexOf(element.key) + 1 : 0 },
      source,
      target,
      label: text || undefined,
      selected: selection.edges.has(element.key),
      markerEnd: { type: MarkerType.ArrowClosed },
      ariaLabel: `Arrow from ${nameOf(from)} to ${nameOf(to)}`,
    };
  });
}

export const nameOf = ({ kind, text }: Figure) => (kind !== "card" && text.trim().slice(0, 80)) || kinds[kind].name;
