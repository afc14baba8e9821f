import type { Point } from "./drop-target";
import { columnPager, showsOneColumn } from "./page-columns";

/** How near a scroller's edge the pointer makes it scroll. */
const edgeZone = 64;
/** In pixels a millisecond, at the very edge. */
const topSpeed = 1.1;
const longestFrameMs = 50;

/**
 * Reports the pointer on every move and every frame of a drag, and scrolls the `data-scrolls` elements
 * whose edge it is near. Returns the function that stops.
 */
export function followPointer(report: (pointer: Point) => void): () => void {
  const stopped = new AbortController();
  let pointer: Point | undefined;
  const page = columnPager();
  let lastFrame = performance.now();

  function track({ clientX, clientY }: MouseEvent | Touch) {
    pointer = { x: clientX, y: clientY };
    report(pointer);
  }

  function onFrame(now: number) {
    if (stopped.signal.aborted) return;
    if (pointer) {
      scrollNear(pointer, Math.min(now - lastFrame, longestFrameMs) * topSpeed, (scroller, edge) =>
        page(scroller, edge, now),
      );
      report(pointer);
    }
    lastFrame = now;
    requestAnimationFrame(onFrame);
  }

  addEventListener("mousemove", track, { signal: stopped.signal });
  addEventListener("touchmove", ({ touches }) => touches[0] && track(touches[0]), { signal: stopped.signal });
  requestAnimationFrame(onFrame);
  return () => stopped.abort();
}

function scrollNear({ x, y }: Point, step: number, page: (scroller: HTMLElement, edge: number) => void) {
  for (const scroller of document.querySelectorAll<HTMLElement>("[data-scrolls]")) {
    const { left, right, top, bottom } = scroller.getBoundingClientRect();
    if (scroller.dataset.scrolls?.includes("x")) {
      if (showsOneColumn(scroller)) page(scroller, Math.sign(pull(x, left, right)));
      else scroller.scrollBy(step * pull(x, left, right), 0);
    }
    // A column's lists in other swimlanes are above and below the pointer too.
    const cell = scroller.closest("[data-lane]")?.getBoundingClientRect();
    if (cell && (y < cell.top || y > cell.bottom)) continue;
    if (scroller.dataset.scrolls?.includes("y") && x >= left && x <= right) {
      scroller.scrollBy(0, step * pull(y, top, bottom));
    }
  }
}

/** From -1 at the start of a span, through 0 for most of it, to 1 at its end. */
function pull(at: number, start: number, end: number): number {
  const depth = (distance: number) => Math.min(1, Math.max(0, 1 - distance / edgeZone)) ** 2;
  return depth(end - at) - depth(at - start);
}
