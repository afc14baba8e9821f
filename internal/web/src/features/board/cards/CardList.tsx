import { hashKey } from "@tanstack/react-query";
import { defaultRangeExtractor, type Range, useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { useCallback, useDeferredValue, useEffect, useLayoutEffect, useRef } from "react";
import { canEdit } from "@/api/boards";
import type { List } from "@/api/cache/view";
import { loadMore } from "@/api/live/views";
import type { Board, Card, ViewSpec } from "@/api/types";
import { useDrag } from "@/features/board/drag/drag-state";
import { useCursor } from "@/features/board/keyboard/cursor";
import type { End } from "./add-card";
import { CardRow } from "./CardRow";
import { useDrawnList } from "./drawn-lists";
import { withKeptRows } from "./kept-rows";
import { NextPage } from "./NextPage";
import { keepsTopCard } from "./scroll-anchor";

/** Up to here every row is in the page, where the browser's own search finds it. */
const drawAllUpTo = { column: 60, lane: 12 };
const overscan = 3;

interface Props {
  board: Board;
  spec: ViewSpec;
  columnId: number;
  list: List;
  count: number;
  /** The end to keep in view while cards are being added there. */
  followEnd: End | null;
  onOpenCard(id: number): void;
}

const noCards: List["cards"] = [];

export function CardList({ board, spec, columnId, list: { cards, more }, count, followEnd, onOpenCard }: Props) {
  const scroller = useRef<HTMLDivElement>(null);
  const lifted = useDrag(({ item }) => (item?.kind === "card" ? cards.findIndex(({ id }) => id === item.card.id) : -1));
  const cursor = useCursor(({ cardId }) => cards.findIndex((card) => card.id === cardId));
  const short = Math.max(count, cards.length) <= drawAllUpTo[spec.lane ? "lane" : "column"];
  // New rows that are out of sight wait until the others are painted.
  const earlier = useDeferredValue(short ? cards : noCards, noCards);
  const specKey = hashKey([spec]);

  const drawn = useRef<{ specKey: string; cards: List["cards"]; rows: Virtualizer<HTMLDivElement, Element> }>(
    undefined,
  );
  const { range, scrollOffset } = drawn.current?.rows ?? {};
  const before = drawn.current?.specKey === specKey ? drawn.current.cards : cards;
  // At the very top there is no place to keep, and a new first card should be seen.
  const anchored = before !== cards && scrollOffset && range && keepsTopCard(before, cards, range);

  const rows = useVirtualizer({
    // With "end", the library keeps the top row in place when the rows above it change.
    anchorTo: anchored ? "end" : "start",
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.id ?? index, [cards]),
    estimateSize: (index) => estimateHeight(cards[index]),
    overscan,
    // A list's height follows from its rows, so it needs a height to draw the first ones in.
    initialRect: { width: 0, height: innerHeight },
    rangeExtractor: useCallback(
      (range: Range) => {
        if (earlier === cards) return [...cards.keys()];
        const earlierIds = new Set(earlier.map(({ id }) => id));
        const kept = short ? cards.flatMap(({ id }, index) => (earlierIds.has(id) ? index : [])) : [];
        return withKeptRows(defaultRangeExtractor(range), cursor, lifted, ...kept);
      },
      [cards, earlier, lifted, cursor, short],
    ),
  });
  useLayoutEffect(() => {
    // Other filters or another sort make another list, which starts at its top.
    if (drawn.current?.specKey !== specKey && rows.scrollOffset) rows.scrollToOffset(0);
    drawn.current = { specKey, cards, rows };
  });
  useDrawnList(scroller, { cards, more }, count, rows.scrollToIndex);
  const items = rows.getVirtualItems();
  const { startIndex = 0, endIndex = 0 } = rows.range ?? {};
  const tabStop = cursor >= 0 ? cursor : startIndex;
  const isNear = (index: number) =>
    index === cursor || (index >= startIndex - overscan && index <= endIndex + overscan);

  const followed = followEnd === "top" ? 0 : followEnd === "bottom" && !more ? cards.length - 1 : -1;
  useEffect(() => {
    if (followed >= 0) rows.scrollToIndex(followed);
  }, [followed, rows]);

  return (
    <div ref={scroller} className="card-list" data-scrolls="y">
      <ul className="card-rows" style={{ height: rows.getTotalSize() }}>
        {items.map(({ index, start, size }) => {
          const card = cards[index];
          const height = isNear(index) ? undefined : size;
          const row = {
            index,
            start,
            height,
            count,
            onOpenCard,
            draggable: canEdit(board),
            measure: rows.measureElement,
          };
          return card && <CardRow key={card.id} card={card} tabStop={index === tabStop} board={board} {...row} />;
        })}
      </ul>
      {more && (
        <NextPage
          key={specKey + more.cursor}
          scroller={scroller}
          load={() => loadMore({ board, spec }, columnId, more.cursor)}
        />
      )}
    </div>
  );
}

/** Too low a guess has rows drawn only to be taken away again, once the others are measured. */
function estimateHeight(card: Card | undefined): number {
  const [plain, cover, line, lettersInLine] = [68, 120, 20, 40];
  if (!card) return plain;
  const moreLines = [card.title.length > lettersInLine, card.label_ids.length > 0, card.parent_id !== null];
  return plain + (card.cover_id ? cover : 0) + line * moreLines.filter(Boolean).length;
}
