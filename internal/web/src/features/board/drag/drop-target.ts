import type { Card } from "@/api/types";
import type { DragItem, DropTarget } from "./drag-state";
import type { Point } from "./watch-press";

interface Drag {
  sortedByHand: boolean;
  /** All the cards that are being dragged, including the one under the pointer. */
  dragged: readonly Card[];
}

/**
 * Finds the place under the pointer from what is drawn right now, so rows may come and go during a drag.
 * Between columns and off the board there is none.
 */
export function dropTargetAt({ x, y }: Point, item: DragItem, { sortedByHand, dragged }: Drag): DropTarget | null {
  const column = document.elementFromPoint(x, y)?.closest<HTMLElement>("[data-column-id]");
  if (!column) return null;
  const columnId = Number(column.dataset.columnId);

  if (item.kind === "column") {
    if (columnId === item.column.id) return null;
    const { left, width } = column.getBoundingClientRect();
    return { columnId, anchor: x < left + width / 2 ? { before_id: columnId } : { after_id: columnId } };
  }
  const { lane } = column.dataset;
  // The row of headings above the swimlanes holds no cards.
  if (item.lane && !lane) return null;
  const home = lane === item.lane && dragged.every((card) => card.column_id === columnId);
  const anywhere = home ? null : { columnId, lane, anchor: {} };
  if (!sortedByHand) return anywhere;

  const rows = [...column.querySelectorAll<HTMLElement>("[data-card-id]")];
  const next = rows.findIndex((row) => {
    const { top, height } = row.getBoundingClientRect();
    return y < top + height / 2;
  });
  const [above, below] = (next < 0 ? [rows.at(-1)] : [rows[next - 1], rows[next]]).map(
    (row) => row && Number(row.dataset.cardId),
  );
  // On either side of itself, a card is where it already was. The rest of a selection gathers there.
  if (dragged.length === 1 && (above === item.card.id || below === item.card.id)) return anywhere;
  return { columnId, lane, anchor: below ? { before_id: below } : { after_id: above } };
}
