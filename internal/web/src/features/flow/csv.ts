import { saveFile } from "@/ui/save-file";

export type Cell = string | number | null;

function field(cell: Cell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  // A spreadsheet would run text that starts like a formula.
  const text = /^\s*[=+\-@]|^[\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export const toCsv = (rows: Cell[][]) => rows.map((row) => `${row.map(field).join(",")}\r\n`).join("");

export function downloadCsv(name: string, rows: Cell[][]) {
  // Without the byte order mark, Excel does not read the file as UTF-8.
  saveFile(`${name}.csv`, new Blob(["\ufeff", toCsv(rows)], { type: "text/csv" }));
}
