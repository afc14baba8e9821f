import type { ReactNode } from "react";
import { moveCard, usePendingMoves } from "@/api/live/moves";
import type { Board, CardDetail } from "@/api/types";
import { formatDay } from "@/ui/format";
import { KindIcon } from "@/ui/KindIcon";
import { Select } from "@/ui/Select";
import { attempt } from "@/ui/toasts";

export function Properties({ board, card, editable }: { board: Board; card: CardDetail; editable: boolean }) {
  const headedFor = usePendingMoves(({ moves }) => moves.findLast((move) => move.card.id === card.id)?.columnId);
  const columnId = headedFor ?? card.column_id;
  const options = [...board.columns, ...board.archived_columns.filter(({ id }) => id === columnId)].map(
    ({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> }),
  );
  const column = options.find(({ value }) => value === columnId);
  const move = (columnId: number) =>
    attempt(`#${card.number} was not moved`, () => moveCard({ card, columnId, anchor: {} }));

  return (
    <dl className="card-properties">
      <Property name="Column">
        {editable ? (
          <Select label="Column" options={options} value={columnId} onChange={move} />
        ) : (
          <span className="card-fact">
            {column?.mark}
            <span className="truncate">{column?.name}</span>
          </span>
        )}
      </Property>
      <Property name="Created">
        <span className="card-fact">{formatDay(card.created_at)}</span>
      </Property>
    </dl>
  );
}

function Property({ name, children }: { name: string; children: ReactNode }) {
  return (
    <div>
      <dt>{name}</dt>
      <dd>{children}</dd>
    </div>
  );
}
