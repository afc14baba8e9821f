import { type FocusEvent, type MouseEvent, memo, useLayoutEffect, useRef } from "react";
import { canEdit } from "@/api/boards";
import type { Board, Card } from "@/api/types";
import { listAround } from "@/features/board/cards/drawn-lists";
import { selectRange, toggleSelected, useSelection } from "@/features/board/selection/selection";
import { cellControls } from "./grid-keys";
import type { CellProps, TableColumn } from "./table-columns";

interface Props {
  board: Board;
  card: Card;
  columns: readonly TableColumn[];
  index: number;
  start: number;
  /** One cell of the table is a stop for Tab. The arrow keys reach the others. */
  tabStop: number | undefined;
  measure(row: HTMLTableRowElement | null): void;
  onOpenCard(id: number): void;
  onFocus(event: FocusEvent, card: Card, index: number): void;
  onBlur(event: FocusEvent): void;
}

export const TableRow = memo(function TableRow(props: Props) {
  const { board, card, columns, index, start, tabStop, measure, onOpenCard, onFocus, onBlur } = props;
  const editable = canEdit(board);
  const selected = useSelection(({ ids }) => ids.has(card.id));
  const stop = (cell: number) => (cell === tabStop ? { tabIndex: 0, "data-cursor": true } : { tabIndex: -1 });
  const keyIndex = Number(editable);

  function select({ shiftKey, currentTarget }: MouseEvent) {
    const list = listAround(currentTarget);
    if (shiftKey && list) selectRange(list, card.id);
    else toggleSelected(card.id);
  }

  return (
    <tr
      ref={measure}
      style={{ top: start }}
      aria-rowindex={index + 2}
      aria-selected={editable ? selected : undefined}
      data-index={index}
      data-card-id={card.id}
      data-card-key={card.key}
      onFocus={(event) => onFocus(event, card, index)}
      onBlur={onBlur}
    >
      {editable && (
        <td {...stop(0)} className="check-cell">
          <label>
            <input
              type="checkbox"
              tabIndex={-1}
              aria-label={`Select ${card.key}`}
              checked={selected}
              readOnly
              onClick={select}
            />
          </label>
        </td>
      )}
      <th {...stop(keyIndex)} scope="row" data-name="key">
        <button type="button" tabIndex={-1} onClick={() => onOpenCard(card.id)}>
          {card.key}
        </button>
      </th>
      {columns.map((column, at) => (
        <Cell key={column.id} {...{ column, board, card, editable }} isStop={keyIndex + 1 + at === tabStop} />
      ))}
    </tr>
  );
});

const Cell = memo(function Cell({ column, isStop, ...props }: CellProps & { column: TableColumn; isStop: boolean }) {
  const cell = useRef<HTMLTableCellElement>(null);
  // The controls are the card dialog's, where each is a stop for Tab.
  useLayoutEffect(() => {
    for (const control of cell.current?.querySelectorAll<HTMLElement>(cellControls) ?? []) control.tabIndex = -1;
  });
  return (
    <td ref={cell} tabIndex={isStop ? 0 : -1} data-cursor={isStop || undefined} data-name={column.id}>
      {column.draw(props)}
    </td>
  );
});
