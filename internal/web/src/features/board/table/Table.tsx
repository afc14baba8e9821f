import { hashKey } from "@tanstack/react-query";
import { defaultRangeExtractor, type Range, useVirtualizer, type Virtualizer } from "@tanstack/react-virtual";
import { type CSSProperties, type FocusEvent, useCallback, useLayoutEffect, useMemo, useRef, useState } from "react";
import { canEdit } from "@/api/boards";
import { hasFilters } from "@/api/cache/view";
import { useFlatList } from "@/api/live/flat-list";
import type { Card, Sort } from "@/api/types";
import { everyColumn, useDrawnList } from "@/features/board/cards/drawn-lists";
import { withKeptRows } from "@/features/board/cards/kept-rows";
import { NextPage } from "@/features/board/cards/NextPage";
import { keepsTopCard } from "@/features/board/cards/scroll-anchor";
import { useCursor } from "@/features/board/keyboard/cursor";
import type { LayoutProps } from "@/features/board/layout-props";
import { AddRow } from "./AddRow";
import { ColumnsPicker } from "./ColumnsPicker";
import { cellOf, steerEditor, steerGrid } from "./grid-keys";
import { TableHeader } from "./TableHeader";
import { TableRow } from "./TableRow";
import { chosenColumns, type TableColumn, titleId } from "./table-columns";
import { useHeldRow } from "./use-held-row";
import "./table.css";

const estimatedRowHeight = 33;
const overscan = 6;

/** The row with the focus is always drawn, so the browser itself can scroll to it. */
const leaveToBrowser = () => {};

interface Props extends LayoutProps {
  offered: readonly TableColumn[];
  columnIds: readonly string[] | undefined;
  onChange(part: { sort?: Sort; columns?: string[] }): void;
}

/** A board's cards as rows. To the board's keys and its selection, it is one more list of cards. */
export function Table({ view, offered, columnIds, onChange, onOpenCard }: Props) {
  const { board, spec } = view;
  const editable = canEdit(board);
  const columns = useMemo(() => chosenColumns(offered, columnIds), [offered, columnIds]);
  const { cards: sorted, total, more } = useFlatList(view);
  const { cards, holding, onRowFocus, onRowBlur } = useHeldRow(sorted);
  const scroller = useRef<HTMLDivElement>(null);
  useDrawnList(scroller, { cards, more }, total, leaveToBrowser);

  const cursor = useCursor(({ cardId }) => cards.findIndex((card) => card.id === cardId));
  const keyIndex = Number(editable);
  const [focusedCell, setFocusedCell] = useState(keyIndex);
  const activeCell = Math.min(focusedCell, keyIndex + columns.length);
  const noteCell = (event: FocusEvent) => setFocusedCell(cellOf(event)?.cellIndex ?? focusedCell);

  const drawn = useRef<{ cards: readonly Card[]; rows: Virtualizer<HTMLDivElement, Element> }>(undefined);
  const { range, scrollOffset } = drawn.current?.rows ?? {};
  const before = drawn.current?.cards ?? cards;
  const anchored = !holding && before !== cards && scrollOffset && range && keepsTopCard(before, cards, range);
  const rows = useVirtualizer({
    anchorTo: anchored ? "end" : "start",
    count: cards.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => cards[index]?.id ?? index, [cards]),
    estimateSize: () => estimatedRowHeight,
    overscan,
    rangeExtractor: useCallback((range: Range) => withKeptRows(defaultRangeExtractor(range), cursor), [cursor]),
  });
  useLayoutEffect(() => {
    drawn.current = { cards, rows };
  });
  const tabStop = cursor >= 0 ? cursor : (rows.range?.startIndex ?? 0);

  const specKey = hashKey([spec]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: other filters or another sort start at the top.
  useLayoutEffect(() => void scroller.current?.scrollTo({ top: 0 }), [specKey]);

  const widths = columns.map(({ id, width }) => (id === titleId ? `minmax(${width}px, 1fr)` : `${width}px`));
  const template = [...(editable ? ["var(--check-width)"] : []), "var(--key-width)", ...widths].join(" ");
  const keyLength = cards.reduce((longest, { key }) => Math.max(longest, key.length), 0);
  const style = { "--template": template, "--key-length": keyLength } as CSSProperties;

  return (
    <div className="card-table" data-column-id={everyColumn}>
      <div ref={scroller} className="card-table-scroller">
        <table
          // biome-ignore lint/a11y/noNoninteractiveElementToInteractiveRole: a table is the usual element for a grid.
          role="grid"
          aria-label="Cards"
          aria-rowcount={Number.isFinite(total) ? Math.max(total, cards.length) + 1 : -1}
          aria-multiselectable={editable}
          aria-readonly={!editable}
          style={style}
          onFocus={noteCell}
          onKeyDownCapture={(event) => steerGrid(event, editable, onOpenCard)}
          onKeyDown={steerEditor}
        >
          <TableHeader
            {...{ columns, cards, editable }}
            sort={spec.sort}
            tabStop={cards.length === 0 ? activeCell : undefined}
            onSort={(sort) => onChange({ sort })}
          />
          <tbody style={{ height: rows.getTotalSize() }}>
            {rows.getVirtualItems().map(({ index, start }) => {
              const card = cards[index];
              const row = { board, columns, index, start, onOpenCard, onFocus: onRowFocus, onBlur: onRowBlur };
              const stop = index === tabStop ? activeCell : undefined;
              return (
                card && <TableRow key={card.id} card={card} tabStop={stop} measure={rows.measureElement} {...row} />
              );
            })}
          </tbody>
        </table>
        {more && <NextPage key={more.cursor} scroller={scroller} load={more.load} />}
        {cards.length === 0 && !more && (
          <p className="column-empty">{hasFilters(spec) ? "No card matches the filters" : "No cards"}</p>
        )}
      </div>
      <div className="card-table-footer">
        {editable && (
          <AddRow
            {...{ view, cards, onOpenCard }}
            onReveal={(index) => rows.scrollToIndex(index, { align: "center" })}
          />
        )}
        <ColumnsPicker offered={offered} chosen={columns} onChange={(ids) => onChange({ columns: ids })} />
      </div>
    </div>
  );
}
