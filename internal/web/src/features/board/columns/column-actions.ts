import { reversibleColumnArchive, reversibleColumnMove } from "@/api/reversible";
import type { Anchor, Column } from "@/api/types";
import { attempt } from "@/ui/overlays/toasts";
import { offerUndo } from "@/ui/overlays/undo";

export function moveColumnTo(column: Column, anchor: Anchor) {
  const words = { title: `${column.name} moved`, undone: `${column.name} moved back` };
  attempt("The column was not moved", () => offerUndo({ ...reversibleColumnMove(column, anchor), ...words }));
}

export function archiveWithUndo(column: Column) {
  const words = { title: `${column.name} is archived`, undone: `${column.name} restored`, undoLabel: "Restore" };
  attempt("The column was not archived", () => offerUndo({ ...reversibleColumnArchive(column), ...words }));
}
