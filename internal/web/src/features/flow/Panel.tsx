import { ChartScatter, Download, Table2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useUser } from "@/api/session";
import { IconButton } from "@/ui/controls/Button";
import { formatCount } from "@/ui/display/format";
import { type Cell, downloadCsv } from "./csv";

export interface Table {
  headings: string[];
  /** A row with a card has its title in the second cell. */
  rows: { cells: Cell[]; cardId?: number }[];
}

interface Props {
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
  children: ReactNode;
}

/** A chart, with the same figures as a table and as a CSV file. */
export function Panel({ title, reading, wide, controls, lacking, note, table, onOpenCard, children }: Props) {
  const [asTable, setAsTable] = useState(false);
  const { is_guest } = useUser();
  const download = () =>
    downloadCsv(title.toLowerCase().replace(/\W+/g, " ").trim().replaceAll(" ", "-"), [
      table.headings,
      ...table.rows.map((row) => row.cells),
    ]);

  return (
    <section className="flow-panel" aria-label={title} data-wide={wide}>
      <header>
        <h2>{title}</h2>
        {!lacking && (
          <>
            <IconButton
              icon={asTable ? ChartScatter : Table2}
              label={asTable ? "Show chart" : "Show table"}
              onPress={() => setAsTable(!asTable)}
            />
            {!is_guest && <IconButton icon={Download} label="Download CSV" onPress={download} />}
          </>
        )}
      </header>
      <p className="flow-reading">{reading}</p>
      {controls}
      {lacking && <p className="flow-lacking">{lacking}</p>}
      {!lacking && (asTable ? <Figures title={title} table={table} onOpenCard={onOpenCard} /> : children)}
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
          {[...table.rows.entries()].map(([line, { cells, cardId }]) => (
            <tr key={line}>
              {[...cells.entries()].map(([place, cell]) => (
                <td key={place}>
                  {cardId && place === 1 ? (
                    <button type="button" onClick={() => onOpenCard?.(cardId)}>
                      {cell}
                    </button>
                  ) : (
                    show(cell)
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
