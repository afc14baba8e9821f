import { Plus } from "lucide-react";
import { memo, useState } from "react";
import { canEdit } from "@/api/boards";
import type { List } from "@/api/cache/view";
import type { Board, Column, ViewSpec } from "@/api/types";
import { Button } from "@/ui/Button";
import { CardList } from "./CardList";
import { ColumnHeader } from "./ColumnHeader";
import { Composer, type End, useCardDraft } from "./Composer";
import { useDrag, useDropEdge } from "./drag-state";

interface Props {
  board: Board;
  spec: ViewSpec;
  column: Column;
  list: List;
  count: number;
  onOpenCard(id: number): void;
}

export const ColumnView = memo(function ColumnView({ board, spec, column, list, count, onOpenCard }: Props) {
  const editable = canEdit(board);
  const [draft] = useCardDraft(column);
  const [composingAt, setComposingAt] = useState<End | null>(draft ? "bottom" : null);
  const edge = useDropEdge("column", column.id);
  const lifted = useDrag(({ item }) => item?.kind === "column" && item.column.id === column.id);
  const targeted = useDrag(({ item, target }) => item?.kind === "card" && target?.columnId === column.id);

  const composer = (end: End) =>
    editable &&
    composingAt === end && <Composer {...{ column, list, end, onOpenCard }} onClose={() => setComposingAt(null)} />;

  return (
    <section
      className="column"
      aria-label={column.name}
      data-column-id={column.id}
      data-drop-edge={edge}
      data-lifted={lifted || undefined}
      data-targeted={targeted || undefined}
    >
      <ColumnHeader board={board} column={column} count={count} onAddCard={() => setComposingAt("top")} />
      {composer("top")}
      <CardList {...{ board, spec, list, count, onOpenCard }} columnId={column.id} followEnd={composingAt} />
      {composer("bottom")}
      {editable && composingAt !== "bottom" && (
        <Button variant="ghost" icon={Plus} className="add-card" onPress={() => setComposingAt("bottom")}>
          Add card
        </Button>
      )}
      {!editable && count === 0 && <p className="column-empty">No cards</p>}
    </section>
  );
});
