import type { ReactNode } from "react";
import type { Board, Card, Sort } from "@/api/types";

export interface CellProps {
  board: Board;
  card: Card;
  editable: boolean;
}

export interface TableColumn {
  /** Its name in the URL. */
  id: string;
  name: string;
  /** In pixels. The title also takes what is left over. */
  width: number;
  /** The sorts that its header steps through. */
  sorts?: readonly Sort[];
  draw(cell: CellProps): ReactNode;
}

/** Leads the URL's list, which therefore is never empty, and so never taken for the usual columns. */
export const titleId = "title";

const usualIds = ["column", "assignees", "labels", "priority", "due"];

/** The title, and then the columns that `ids` names, in that order. A field that the board no longer has is left out. */
export const chosenColumns = (offered: readonly TableColumn[], ids: readonly string[] = usualIds) =>
  [...new Set([titleId, ...ids])].flatMap((id) => offered.find((column) => column.id === id) ?? []);
