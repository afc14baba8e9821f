export interface Point {
  x: number;
  y: number;
}

/** A click opens a card and a swipe scrolls, so a drag starts only after some travel, or a long press. */
const mouseTravel = 4;
const longPressMs = 220;
/** How far a finger may slip and still be held in place. */
const touchSlip = 8;

interface Listener {
  lift(start: Point): void;
  move(pointer: Point): void;
  /** `inPlace` is a long press that went nowhere. */
  drop(inPlace: boolean): void;
}

// iOS lets a touchmove stop the scrolling only if such a listener was there before the touch began.
addEventListener("touchmove", () => {}, { passive: false });

/** Makes a drag of a mousedown or a touchstart. It aborts `press` when it is over, and anyone else may to cancel it. */
export function watchPress(down: MouseEvent | TouchEvent, press: AbortController, listener: Listener) {
  const { signal } = press;
  const cancel = () => press.abort();
  const byMouse = down instanceof MouseEvent;
  const start = pointOf(down);
  let travel = 0;
  let lifted = false;

  function lift() {
    if (signal.aborted) return;
    lifted = true;
    getSelection()?.removeAllRanges();
    if (byMouse) ignoreClickOnRelease();
    listener.lift(start);
  }

  function onMove(event: Event) {
    // The button came up where the page could not see it.
    if (event instanceof MouseEvent && event.buttons === 0) return cancel();
    const pointer = pointOf(event);
    travel = Math.hypot(pointer.x - start.x, pointer.y - start.y);
    if (!lifted && byMouse && travel > mouseTravel) lift();
    if (!lifted && !byMouse && travel > touchSlip) cancel();
    if (!lifted) return;
    if (event.cancelable) event.preventDefault();
    listener.move(pointer);
  }

  function onRelease(event: Event) {
    if (isOtherButton(event)) return;
    if (lifted) {
      // A finger's release would otherwise also click.
      if (event.cancelable) event.preventDefault();
      listener.drop(!byMouse && travel <= touchSlip);
    }
    cancel();
  }

  // A touch's events go to where it began, even after that element has left the page.
  const target = byMouse ? window : down.target;
  target?.addEventListener(byMouse ? "mousemove" : "touchmove", onMove, { signal, passive: false });
  target?.addEventListener(byMouse ? "mouseup" : "touchend", onRelease, { signal });
  target?.addEventListener("touchcancel", cancel, { signal });
  // A second finger means a pinch, or a slip of the hand.
  addEventListener("touchstart", cancel, { signal, capture: true });
  for (const type of ["blur", "resize", "visibilitychange"]) addEventListener(type, cancel, { signal });
  for (const type of ["dragstart", "contextmenu"])
    addEventListener(type, (event) => event.preventDefault(), { signal });
  // Ahead of the shortcuts, to which Escape would also mean "clear the selection".
  addEventListener(
    "keydown",
    (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      cancel();
    },
    { signal, capture: true },
  );
  if (!byMouse) setTimeout(lift, longPressMs);
}

const isOtherButton = (event: Event) => event instanceof MouseEvent && event.button !== 0;

function pointOf(event: Event): Point {
  const at = event instanceof MouseEvent ? event : (event as TouchEvent).changedTouches[0];
  return { x: at?.clientX ?? 0, y: at?.clientY ?? 0 };
}

/** The button may come up long after Escape has ended the drag, and still must not open what is under it. */
function ignoreClickOnRelease() {
  const over = new AbortController();
  const options = { capture: true, signal: over.signal };
  // A click that comes from a key has no count.
  addEventListener("click", (event) => event.detail > 0 && event.stopPropagation(), options);
  addEventListener("pointerdown", () => over.abort(), options);
  addEventListener("mouseup", (event) => isOtherButton(event) || setTimeout(() => over.abort()), options);
}
