import { ArrowDown, ArrowUp } from "lucide-react";
import type { Card, Sort } from "@/api/types";
import { clearSelection, selectList, useSelection } from "@/features/board/selection/selection";
import type { TableColumn } from "./table-columns";

const keyColumn = { id: "key", name: "Key", sorts: ["key", "-key"] } as const;

interface Props {
  columns: readonly TableColumn[];
  cards: readonly Card[];
  editable: boolean;
  sort: Sort | undefined;
  /** The cell that Tab stops at, when there is no row for it. */
  tabStop: number | undefined;
  onSort(sort: Sort | undefined): void;
}

export function TableHeader({ columns, cards, editable, sort = "manual", tabStop, onSort }: Props) {
  const stop = (index: number) => ({ tabIndex: index === tabStop ? 0 : -1 });
  return (
    <thead>
      <tr aria-rowindex={1}>
        {editable && (
          <td {...stop(0)} className="check-cell">
            <SelectAll cards={cards} />
          </td>
        )}
        {[keyColumn, ...columns].map(({ id, name, sorts = [] }: Pick<TableColumn, "id" | "name" | "sorts">, index) => {
          const step = sorts.indexOf(sort);
          const next = sorts[step + 1];
          const direction = step < 0 ? undefined : sort.startsWith("-") ? "descending" : "ascending";
          return (
            <th key={id} {...stop(index + Number(editable))} scope="col" aria-sort={direction} data-name={id}>
              {sorts.length > 0 ? (
                <button type="button" tabIndex={-1} onClick={() => onSort(next === "manual" ? undefined : next)}>
                  <span className="truncate">{name}</span>
                  {direction && (direction === "ascending" ? <ArrowUp /> : <ArrowDown />)}
                </button>
              ) : (
                <span className="truncate">{name}</span>
              )}
            </th>
          );
        })}
      </tr>
    </thead>
  );
}

function SelectAll({ cards }: { cards: readonly Card[] }) {
  const all = useSelection(({ ids }) => cards.length > 0 && cards.every(({ id }) => ids.has(id)));
  return (
    <label>
      <input
        type="checkbox"
        tabIndex={-1}
        aria-label="Select all loaded cards"
        checked={all}
        onChange={() => (all ? clearSelection() : selectList({ cards }))}
      />
    </label>
  );
}
