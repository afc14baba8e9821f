import { Plus } from "lucide-react";
import { memo, useState } from "react";
import { canEdit } from "@/api/boards";
import type { List } from "@/api/cache/view";
import type { Board, Column, ViewSpec } from "@/api/types";
import type { End } from "@/features/board/cards/add-card";
import { CardList } from "@/features/board/cards/CardList";
import { Composer, useCardDraft } from "@/features/board/cards/Composer";
import { useDrag, useDropEdge } from "@/features/board/drag/drag-state";
import { Button } from "@/ui/controls/Button";
import { counted } from "@/ui/display/format";
import { CollapsedColumn } from "./CollapsedColumn";
import { ColumnHeader } from "./ColumnHeader";
import { useCollapsed } from "./collapse";

interface Props {
  board: Board;
  spec: ViewSpec;
  column: Column;
  list: List;
  count: number;
  total: number;
  onOpenCard(id: number): void;
}

export const ColumnView = memo(function ColumnView({ board, spec, column, list, count, total, onOpenCard }: Props) {
  const editable = canEdit(board);
  const [draft] = useCardDraft(column, spec);
  const [composingAt, setComposingAt] = useState<End | null>(draft ? "bottom" : null);
  const collapsed = useCollapsed(column.id);
  const edge = useDropEdge("column", column.id);
  const lifted = useDrag(({ item }) => item?.kind === "column" && item.column.id === column.id);
  const targeted = useDrag(({ item, target }) => item?.kind === "card" && target?.columnId === column.id);

  const composer = (end: End) =>
    editable &&
    composingAt === end && (
      <Composer {...{ board, column, spec, end, onOpenCard }} onClose={() => setComposingAt(null)} />
    );

  return (
    <section
      className="column"
      aria-label={column.name}
      data-column-id={column.id}
      data-drop-edge={edge}
      data-lifted={lifted || undefined}
      data-targeted={targeted || undefined}
      data-collapsed={collapsed || undefined}
    >
      {collapsed ? (
        <CollapsedColumn column={column} count={count} />
      ) : (
        <>
          <ColumnHeader {...{ board, spec, column, count, total }} onAddCard={() => setComposingAt("top")} />
          {composer("top")}
          <CardList {...{ board, spec, list, count, onOpenCard }} columnId={column.id} followEnd={composingAt} />
          {count === 0 && total > 0 && <p className="column-empty">{counted(total, "card")} hidden by the filters</p>}
          {composer("bottom")}
          {editable && composingAt !== "bottom" && (
            <Button variant="ghost" icon={Plus} className="add-card" onPress={() => setComposingAt("bottom")}>
              Add card
            </Button>
          )}
          {!editable && total === 0 && <p className="column-empty">No cards</p>}
        </>
      )}
    </section>
  );
});
