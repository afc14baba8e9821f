import { columnPager, showsOneColumn } from "./page-columns";
import type { Point } from "./watch-press";

/** How near a scroller's edge the pointer makes it scroll. */
const edgeZone = 64;
/** In pixels a millisecond, at the very edge. */
const topSpeed = 1.1;
const longestFrameMs = 50;
/** How often to look under a resting pointer, where the wheel or a colleague may have put other cards. */
const restMs = 100;

/** Reports the pointer, at most once a frame, and scrolls the `data-scrolls` elements whose edge it is near. */
export function followPointer(find: () => Point | undefined, report: (pointer: Point) => void, until: AbortSignal) {
  const page = columnPager();
  let lastFrame = performance.now();
  let resting: { pointer: Point; since: number } | undefined;

  function onFrame(now: number) {
    if (until.aborted) return;
    const pointer = find();
    if (pointer && (pointer !== resting?.pointer || now - resting.since > restMs)) {
      const step = Math.min(now - lastFrame, longestFrameMs) * topSpeed;
      const atEdge = scrollNear(pointer, step, (scroller, edge) => page(scroller, edge, now));
      resting = atEdge ? undefined : { pointer, since: now };
      report(pointer);
    }
    lastFrame = now;
    requestAnimationFrame(onFrame);
  }
  requestAnimationFrame(onFrame);
}

/** Returns whether the pointer is near any edge. */
function scrollNear({ x, y }: Point, step: number, page: (scroller: HTMLElement, edge: number) => void): boolean {
  let atEdge = false;
  for (const scroller of document.querySelectorAll<HTMLElement>("[data-scrolls]")) {
    const { left, right, top, bottom } = scroller.getBoundingClientRect();
    const axes = scroller.dataset.scrolls ?? "";
    // A column's lists in other swimlanes are above and below the pointer too.
    const cell = scroller.closest("[data-lane]")?.getBoundingClientRect();
    const isOver = x >= left && x <= right && !(cell && (y < cell.top || y > cell.bottom));
    const across = axes.includes("x") ? pull(x, left, right) : 0;
    const down = axes.includes("y") && isOver ? pull(y, top, bottom) : 0;
    const pages = axes.includes("x") && showsOneColumn(scroller);
    if (pages) page(scroller, Math.sign(across));
    else if (across) scroller.scrollBy(step * across, 0);
    if (down) scroller.scrollBy(0, step * down);
    if (across || down) atEdge = true;
  }
  return atEdge;
}

/** From -1 at the start of a span, through 0 for most of it, to 1 at its end. */
function pull(at: number, start: number, end: number): number {
  const depth = (distance: number) => Math.min(1, Math.max(0, 1 - distance / edgeZone)) ** 2;
  return depth(end - at) - depth(at - start);
}
