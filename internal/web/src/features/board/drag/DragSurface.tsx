import { type MouseEvent, type ReactNode, type TouchEvent, useEffect, useRef } from "react";
import { followPointer } from "./follow-pointer";
import { type Point, watchPress } from "./watch-press";

interface DragHandlers<Item> {
  onLift(item: Item, start: Point): void;
  /** Called as the pointer moves, now and then while it rests, and once more before the drop. */
  onCarry(pointer: Point): void;
  /** `inPlace` is a long press that went nowhere. */
  onDrop(inPlace: boolean): void;
  /** After a drop, and after a drag that was cancelled. */
  onEnd(): void;
}

type Press = MouseEvent<HTMLElement> | TouchEvent<HTMLElement>;

/** Joins the handles of one kind of drag to the page's DragSurface. It is no context, so a drag redraws no handle. */
export interface DragKind<Item> {
  onPress?(event: Press, item: Item): void;
}

/** The props of an element that picks up `item`. */
export function dragHandle<Item>(kind: DragKind<Item>, item: NoInfer<Item>, enabled: boolean) {
  if (!enabled) return {};
  return {
    onMouseDown: (event: MouseEvent<HTMLElement>) => event.button === 0 && kind.onPress?.(event, item),
    onTouchStart: (event: TouchEvent<HTMLElement>) => event.touches.length === 1 && kind.onPress?.(event, item),
  };
}

interface Props<Item> extends DragHandlers<Item> {
  kind: DragKind<Item>;
  /** What follows the pointer. */
  children: ReactNode;
}

export function DragSurface<Item>({ kind, children, ...handlers }: Props<Item>) {
  const overlay = useRef<HTMLDivElement>(null);
  const latest = useRef(handlers);
  useEffect(() => {
    latest.current = handlers;
  });
  useEffect(() => {
    let press: AbortController | undefined;
    kind.onPress = (event, item) => {
      press?.abort();
      press = new AbortController();
      if (overlay.current) drag(event, item, press, overlay.current, latest);
    };
    return () => {
      press?.abort();
      kind.onPress = undefined;
    };
  }, [kind]);

  return (
    <div ref={overlay} className="drag-overlay">
      {children}
    </div>
  );
}

function drag<Item>(
  { nativeEvent, currentTarget: handle }: Press,
  item: Item,
  press: AbortController,
  overlay: HTMLElement,
  handlers: { current: DragHandlers<Item> },
) {
  const { signal } = press;
  const { left, top, width, height } = handle.getBoundingClientRect();
  let start: Point;
  let pointer: Point | undefined;

  watchPress(nativeEvent, press, {
    lift(at) {
      start = at;
      Object.assign(overlay.style, { left: `${left}px`, top: `${top}px`, width: `${width}px`, height: `${height}px` });
      overlay.style.transform = "";
      if (nativeEvent.type === "mousedown") captureMouse(overlay, signal);
      signal.addEventListener("abort", () => handlers.current.onEnd());
      handlers.current.onLift(item, at);
      followPointer(
        () => pointer,
        (at) => handlers.current.onCarry(at),
        signal,
      );
    },
    move(at) {
      pointer = at;
      overlay.style.transform = `translate(${at.x - start.x}px, ${at.y - start.y}px)`;
    },
    drop(inPlace) {
      if (pointer) handlers.current.onCarry(pointer);
      handlers.current.onDrop(inPlace);
    },
  });
}

/** The element's cursor then shows everywhere, and nothing that the mouse passes is restyled as hovered. */
function captureMouse(element: HTMLElement, signal: AbortSignal) {
  function capture({ pointerId }: PointerEvent) {
    element.setPointerCapture(pointerId);
    signal.addEventListener(
      "abort",
      () => element.hasPointerCapture(pointerId) && element.releasePointerCapture(pointerId),
    );
  }
  addEventListener("pointermove", capture, { signal, once: true });
}
