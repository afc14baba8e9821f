import { useMemo } from "react";
import type { CustomField } from "@/api/types";
import type { LayoutProps } from "@/features/board/layout-props";
import { Table } from "@/features/board/table/Table";
import { type TableColumn, titleId } from "@/features/board/table/table-columns";
import { Assignees } from "@/features/card/properties/Assignees";
import { Blocked } from "@/features/card/properties/Blocked";
import { ColumnValue } from "@/features/card/properties/ColumnValue";
import { CustomValue } from "@/features/card/properties/CustomValue";
import { Due } from "@/features/card/properties/Due";
import { Estimate } from "@/features/card/properties/Estimate";
import { Labels } from "@/features/card/properties/Labels";
import { Parent } from "@/features/card/properties/Parent";
import { Priority } from "@/features/card/properties/Priority";
import { Value } from "@/features/card/properties/Property";
import { Start } from "@/features/card/properties/Start";
import { TitleValue } from "@/features/card/properties/TitleValue";
import { formatDay } from "@/ui/display/format";
import { Moment } from "@/ui/display/Moment";
import { useBoardSearch } from "./use-board-search";
import "@/features/card/card.css";

const builtIn: TableColumn[] = [
  { id: titleId, name: "Title", width: 240, sorts: ["title", "-title"], draw: (cell) => <TitleValue {...cell} /> },
  { id: "column", name: "Column", width: 136, sorts: ["manual"], draw: (cell) => <ColumnValue {...cell} /> },
  { id: "assignees", name: "Assignees", width: 140, draw: (cell) => <Assignees {...cell} /> },
  { id: "labels", name: "Labels", width: 160, draw: (cell) => <Labels {...cell} /> },
  {
    id: "priority",
    name: "Priority",
    width: 108,
    sorts: ["priority", "-priority"],
    draw: (cell) => <Priority {...cell} />,
  },
  { id: "start", name: "Start", width: 124, sorts: ["start", "-start"], draw: (cell) => <Start {...cell} /> },
  { id: "due", name: "Due", width: 124, sorts: ["due", "-due"], draw: (cell) => <Due {...cell} /> },
  {
    id: "estimate",
    name: "Estimate",
    width: 124,
    sorts: ["estimate", "-estimate"],
    draw: (cell) => <Estimate {...cell} />,
  },
  {
    id: "blocked",
    name: "Blocked",
    width: 192,
    draw: (cell) => <Blocked {...cell} blockers={cell.card.open_blockers} />,
  },
  { id: "parent", name: "Parent", width: 200, draw: (cell) => <Parent {...cell} /> },
  {
    id: "created",
    name: "Created",
    width: 124,
    sorts: ["-created", "created"],
    draw: ({ card }) => <Value>{formatDay(card.created_at)}</Value>,
  },
  {
    id: "updated",
    name: "Updated",
    width: 184,
    sorts: ["-updated", "updated"],
    draw: ({ card }) => (
      <Value>
        <Moment at={card.updated_at} />
      </Value>
    ),
  },
];

const widths = { text: 180, number: 112, date: 124, checkbox: 112, select: 140, multi_select: 180, url: 220 };

const columnOf = (field: CustomField): TableColumn => ({
  id: `field:${field.id}`,
  name: field.name,
  width: widths[field.type],
  sorts: [`field:${field.id}`, `-field:${field.id}`],
  draw: (cell) => <CustomValue {...cell} field={field} />,
});

/** The table, with the card dialog's controls in its cells. */
export function TableLayout(props: LayoutProps) {
  const [search, change] = useBoardSearch();
  const { fields } = props.view.board;
  const offered = useMemo(() => [...builtIn, ...fields.map(columnOf)], [fields]);
  return <Table {...props} offered={offered} columnIds={search.columns} onChange={change} />;
}
