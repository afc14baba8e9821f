import { type ReactFlowProps, type SelectionChange, useReactFlow, type XYPosition } from "@xyflow/react";
import { type KeyboardEvent, type RefObject, useMemo, useState, useSyncExternalStore } from "react";
import {
  type Drawing,
  figureOf,
  type Kind,
  kinds,
  leastSize,
  newElement,
  type Selection,
  withArrow,
  withFields,
  without,
} from "./drawing";
import type { EditSession } from "./edit-session";
import { type FigureNode, nothing } from "./flow";
import { arrowKeys } from "./Surface";

const grid = 8;
const snapGrid: [number, number] = [grid, grid];
const snap = (value: number) => Math.round(value / grid) * grid;
const never = () => () => {};

export type Editing = NonNullable<ReturnType<typeof useEditing>>;

/** Turns gestures and keys on the surface into steps of an edit session. */
export function useEditing(editSession: EditSession | undefined, frame: RefObject<HTMLElement | null>) {
  const flow = useReactFlow();
  const state = useSyncExternalStore(editSession?.state.subscribe ?? never, () => editSession?.state.getState());
  const [selection, setSelection] = useState(nothing);
  const [typingIn, setTypingIn] = useState<string>();
  const figures = useMemo(
    () =>
      editSession && {
        typingIn,
        type: (key: string, text: string) =>
          editSession.edit((drawing) => withFields(drawing, "nodes", new Map([[key, { text }]])), `type ${key}`),
        stopTyping: () => setTypingIn(undefined),
        settle: () => editSession.edit(),
      },
    [editSession, typingIn],
  );
  if (!editSession || !state) return undefined;

  const { drawing } = state;
  const chosen = drawing.nodes.flatMap((node, index) =>
    selection.nodes.has(node.key) ? { ...node, ...figureOf(node, index) } : [],
  );
  const only = chosen.length === 1 ? chosen[0] : undefined;
  const selectNodes = (keys: string[]) => setSelection({ ...nothing, nodes: new Set(keys) });
  /** For when what had the focus is about to leave the page. */
  const focusSurface = () => frame.current?.querySelector<HTMLElement>(".surface")?.focus();

  function select(part: keyof Selection, changes: SelectionChange[]) {
    if (changes.length === 0) return;
    setSelection((before) => {
      const keys = new Set(before[part]);
      for (const { id, selected } of changes) keys[selected ? "add" : "delete"](id);
      return { ...before, [part]: keys };
    });
  }

  const set = (part: keyof Drawing, fields: Record<string, unknown>, step?: string) =>
    editSession.edit(
      (drawing) => withFields(drawing, part, new Map([...selection[part]].map((key) => [key, fields]))),
      step,
    );

  const add = (kind: Kind, fields = {}, at?: XYPosition) => {
    const { left = 0, top = 0, width: across = 0, height: down = 0 } = frame.current?.getBoundingClientRect() ?? {};
    const center = flow.screenToFlowPosition(at ?? { x: left + across / 2, y: top + down / 2 });
    const { width, height } = kinds[kind];
    const box = { x: snap(center.x - width / 2), y: snap(center.y - height / 2), width, height };
    const node = newElement({ type: kind, ...box, ...(at ? {} : freePlace(box, drawing)), ...fields });
    editSession.edit((drawing) => ({ ...drawing, nodes: [...drawing.nodes, node] }));
    selectNodes([node.key]);
    if (kind !== "card") setTypingIn(node.key);
  };

  const duplicate = () => {
    const copies = chosen.map(({ stored: { id: _, ...fields }, x, y }) =>
      newElement({ ...fields, x: x + 3 * grid, y: y + 3 * grid }),
    );
    if (copies.length === 0) return;
    editSession.edit((drawing) => ({ ...drawing, nodes: [...drawing.nodes, ...copies] }));
    selectNodes(copies.map(({ key }) => key));
  };

  const remove = () => {
    if (selection.nodes.size + selection.edges.size === 0) return;
    focusSurface();
    editSession.edit((drawing) => without(drawing, selection));
    setSelection(nothing);
  };

  const connect = (source: string, target: string) => editSession.edit((drawing) => withArrow(drawing, source, target));

  const onKeyDown = (event: KeyboardEvent) => {
    const key = `${event.ctrlKey || event.metaKey ? "Mod+" : ""}${event.key.toLowerCase()}`;
    const step = event.altKey ? arrowKeys[event.key] : undefined;
    const onChosen = only && only.kind !== "card" && (event.target as HTMLElement).dataset.id === only.key;
    if (key === "delete" || key === "backspace") remove();
    else if (key === "Mod+z") editSession[event.shiftKey ? "redo" : "undo"]();
    else if (key === "Mod+d") duplicate();
    else if (key === "Mod+a") selectNodes(drawing.nodes.map(({ key }) => key));
    else if (key === "enter" && onChosen) setTypingIn(only.key);
    else if (step && only) {
      const [width, height] = [only.width + step[0] * grid, only.height + step[1] * grid];
      set("nodes", { width: Math.max(leastSize, width), height: Math.max(leastSize, height) }, `resize ${only.key}`);
    } else return;
    event.preventDefault();
    event.stopPropagation();
  };

  const handlers: ReactFlowProps<FigureNode> = {
    snapToGrid: true,
    snapGrid,
    // React Flow's own keys would move a figure while Alt resizes it.
    onKeyDownCapture: (event) => isOnSurface(event) && onKeyDown(event),
    onNodesChange(changes) {
      select("nodes", changes.getByType("select"));
      const moves = changes.getByType("position");
      const sizes = changes.getByType("dimensions").filter(({ resizing }) => resizing);
      const fields = new Map<string, Record<string, unknown>>();
      for (const { id, position } of moves) fields.set(id, { ...position });
      for (const { id, dimensions } of sizes) fields.set(id, { ...fields.get(id), ...dimensions });
      if (fields.size === 0) return;
      editSession.preview((drawing) => withFields(drawing, "nodes", fields));
      if (sizes.length === 0 && !moves.some(({ dragging }) => dragging)) editSession.edit();
    },
    onEdgesChange: (changes) => select("edges", changes.getByType("select")),
    // An arrow may be dropped anywhere on a figure, not only on its handles.
    onConnectEnd(event, { fromNode, toNode }) {
      const { clientX = 0, clientY = 0 } = ("changedTouches" in event ? event.changedTouches[0] : event) ?? {};
      const beneath = document.elementFromPoint(clientX, clientY)?.closest<HTMLElement>(".react-flow__node");
      const target = toNode?.id ?? beneath?.dataset.id;
      if (fromNode && target) connect(fromNode.id, target);
    },
    onNodeDoubleClick: (_, { id }) => setTypingIn(id),
    onDoubleClick: ({ target, clientX: x, clientY: y }) =>
      (target as HTMLElement).matches(".react-flow__pane") && add("sticky", {}, { x, y }),
  };

  const typeInOnly = () => setTypingIn(only?.key);
  return {
    ...state,
    editSession,
    selection,
    chosen,
    only,
    figures,
    handlers,
    set,
    add,
    duplicate,
    remove,
    connect,
    typeInOnly,
  };
}

function isOnSurface({ target, currentTarget }: KeyboardEvent): boolean {
  return target instanceof Element && currentTarget.contains(target) && !target.matches("input, textarea");
}

/** The nearest place around `box` that covers no other figure, or its own if all are taken. */
function freePlace(box: { x: number; y: number; width: number; height: number }, drawing: Drawing): XYPosition {
  const others = drawing.nodes.map(figureOf);
  const gap = 4 * grid;
  const steps = Array.from({ length: 21 }, (_, index) => (index - 10) * gap);
  const places = steps.flatMap((dx) => steps.map((dy) => ({ x: box.x + dx, y: box.y + dy, far: Math.hypot(dx, dy) })));
  const isFree = ({ x, y }: XYPosition) =>
    others.every(
      (other) =>
        x >= other.x + other.width + gap ||
        other.x >= x + box.width + gap ||
        y >= other.y + other.height + gap ||
        other.y >= y + box.height + gap,
    );
  const { x, y } = places.sort((a, b) => a.far - b.far).find(isFree) ?? box;
  return { x, y };
}
