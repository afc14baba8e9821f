import { usePendingMoves } from "@/api/live/moves";
import { reversibleMove } from "@/api/reversible";
import type { Card } from "@/api/types";
import type { FieldProps } from "@/features/card/use-field";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";
import { attemptUndoable } from "@/ui/overlays/undo";

export function ColumnValue({ board, card, editable }: FieldProps<Card>) {
  const headedFor = usePendingMoves(({ moves }) => moves.findLast((move) => move.card.id === card.id)?.columnId);
  const columnId = headedFor ?? card.column_id;
  const options = [...board.columns, ...board.archived_columns.filter(({ id }) => id === columnId)].map(
    ({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> }),
  );
  const column = options.find(({ value }) => value === columnId);
  const move = (columnId: number) =>
    attemptUndoable({
      cards: [card],
      verb: "moved",
      where: `to ${options.find(({ value }) => value === columnId)?.name}`,
      start: () => reversibleMove(board.id, [{ card, columnId, anchor: {} }]),
    });

  if (editable) return <Select label="Column" options={options} value={columnId} onChange={move} />;
  return (
    <span className="card-fact">
      {column?.mark}
      <span className="truncate">{column?.name}</span>
    </span>
  );
}
