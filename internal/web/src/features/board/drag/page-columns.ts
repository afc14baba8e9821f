const firstPageAfterMs = 300;
/** Time enough to see where the card now is, and to drop it. */
const nextPageAfterMs = 2_500;

/** Where one column fills the screen, steady scrolling would carry a card past the column that it was held against. */
export function showsOneColumn(scroller: HTMLElement): boolean {
  const column = scroller.querySelector<HTMLElement>("[data-column-id]");
  return column !== null && column.offsetWidth * 2 > scroller.clientWidth;
}

/** Returns what to call on each frame of a drag with the edge that the pointer is at: -1, 1, or 0 for neither. */
export function columnPager() {
  let heldAt = 0;
  let due = 0;
  return (scroller: HTMLElement, edge: number, now: number) => {
    if (edge !== heldAt) [heldAt, due] = [edge, now + firstPageAfterMs];
    if (edge === 0 || now < due) return;
    due = now + nextPageAfterMs;
    scroller.scrollBy({ left: distanceToNext(scroller, edge), behavior: "smooth" });
  };
}

/** The next column ends up against that edge, and so under the pointer. */
function distanceToNext(scroller: HTMLElement, edge: number): number {
  const side = edge > 0 ? "right" : "left";
  const limit = scroller.getBoundingClientRect()[side];
  const overhangs = [...scroller.querySelectorAll("[data-column-id]")]
    .map((column) => (column.getBoundingClientRect()[side] - limit) * edge)
    .filter((overhang) => overhang > 1);
  return overhangs.length > 0 ? Math.min(...overhangs) * edge : 0;
}
