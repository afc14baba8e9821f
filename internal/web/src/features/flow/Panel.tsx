import { ChartScatter, Download, Table2 } from "lucide-react";
import { type ReactNode, type Ref, useState } from "react";
import { useUser } from "@/api/session";
import { IconButton } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { type Cell, downloadCsv } from "./csv";

export interface Table {
  headings: string[];
  /** A row with a card has its title in the second cell. `lead` is drawn in place of the first. */
  rows: { cells: Cell[]; cardId?: number; lead?: ReactNode }[];
}

interface Props {
  ref?: Ref<HTMLElement>;
  title: string;
  /** A sentence on how to read it. */
  reading: string;
  wide?: boolean;
  /** Stays in view whatever the panel shows. */
  controls?: ReactNode;
  /** Why there is nothing to show. */
  lacking?: string | false;
  /** What the chart leaves out. */
  note?: string | false;
  table: Table;
  onOpenCard?(id: number): void;
  /** The chart. Without one, the table is always shown. */
  children?: ReactNode;
}

/** A chart, with the same figures as a table and as a CSV file. */
export function Panel({ ref, title, reading, wide, controls, lacking, note, table, onOpenCard, children }: Props) {
  const [asTable, setAsTable] = useState(false);
  const { is_guest } = useUser();
  const download = () =>
    downloadCsv(title.toLowerCase().replace(/\W+/g, " ").trim().replaceAll(" ", "-"), [
      table.headings,
      ...table.rows.map((row) => row.cells),
    ]);

  return (
    <section ref={ref} className="flow-panel" aria-label={title} data-wide={wide}>
      <header>
        <h2>{title}</h2>
        {!lacking && (
          <>
            {children && (
              <IconButton
                icon={asTable ? ChartScatter : Table2}
                label={asTable ? "Show chart" : "Show table"}
                onPress={() => setAsTable(!asTable)}
              />
            )}
            {!is_guest && <IconButton icon={Download} label="Download CSV" onPress={download} />}
          </>
        )}
      </header>
      <p className="flow-reading">{reading}</p>
      {controls}
      {lacking && <p className="flow-lacking">{lacking}</p>}
      {!lacking && (asTable || !children ? <Figures title={title} table={table} onOpenCard={onOpenCard} /> : children)}
      {note && <p className="flow-note">{note}</p>}
    </section>
  );
}

function Figures({ title, table, onOpenCard }: Pick<Props, "title" | "table" | "onOpenCard">) {
  const show = (cell: Cell) => (typeof cell === "number" ? formatCount(cell) : (cell ?? "–"));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <section className="flow-table" aria-label={`${title}, as a table`} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[...table.headings.entries()].map(([place, heading]) => (
              <th key={place}>{heading}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...table.rows.entries()].map(([line, { cells, cardId, lead }]) => (
            <tr key={line}>
              {[...cells.entries()].map(([place, cell]) => (
                <td key={place}>
                  {cardId && place === 1 ? (
                    <button type="button" onClick={() => onOpenCard?.(cardId)}>
                      {cell}
                    </button>
                  ) : (
                    (place === 0 && lead) || show(cell)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}
