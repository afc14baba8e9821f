import { useRef } from "react";
import type { List } from "@/api/cache/view";
import type { Column } from "@/api/types";
import { useDrawnList } from "@/features/board/cards/drawn-lists";
import { counted, formatCount } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { toggleColumn } from "./collapse";

const noCards: List = { cards: [], more: null };
const stayPut = () => {};

interface Props {
  column: Column;
  count: number;
}

/** All that a collapsed column shows. To the keyboard it is an empty list, so cards can be moved into it. */
export function CollapsedColumn({ column, count }: Props) {
  const button = useRef<HTMLButtonElement>(null);
  useDrawnList(button, noCards, count, stayPut);
  return (
    <button
      ref={button}
      type="button"
      className="column-strip"
      aria-label={`Expand ${column.name}, ${counted(count, "card")}`}
      title={column.name}
      onClick={() => toggleColumn(column.id)}
    >
      <KindIcon kind={column.kind} />
      <span className="truncate">{column.name}</span> <span className="column-count">{formatCount(count)}</span>
    </button>
  );
}
