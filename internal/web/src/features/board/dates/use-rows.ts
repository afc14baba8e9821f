import { defaultRangeExtractor, type Range, useVirtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback } from "react";
import type { Card } from "@/api/types";
import { useFocus } from "./focus";

export const rowHeight = matchMedia("(pointer: coarse)").matches ? 44 : 34;

/** Draws the rows in sight, and the one that has the focus or is being dragged. */
export function useRows(cards: readonly Card[], scroller: RefObject<HTMLElement | null>) {
  const kept = useFocus(({ cardId }) => cards.findIndex(({ id }) => id === cardId));
  const rangeExtractor = useCallback(
    (range: Range) => [...new Set([...defaultRangeExtractor(range), kept])].filter((n) => n >= 0).sort((a, b) => a - b),
    [kept],
  );
  const virtualizer = useVirtualizer({
    count: cards.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => rowHeight,
    overscan: 6,
    rangeExtractor,
  });
  const rows = virtualizer.getVirtualItems().flatMap(({ index }) => {
    const card = cards[index];
    return card ? [{ card, index }] : [];
  });
  const { startIndex: first = 0, endIndex: last = -1 } = virtualizer.range ?? {};
  return { rows, kept, first, last, scrolling: virtualizer.isScrolling, height: cards.length * rowHeight };
}

export const rowStyle = (index: number) => ({ top: index * rowHeight, height: rowHeight });
