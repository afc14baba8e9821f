import { Columns3 } from "lucide-react";
import { canEdit } from "@/api/boards";
import type { ShownView } from "@/api/cache/pending";
import { BoardDrag } from "@/features/board/drag/BoardDrag";
import { useDrag } from "@/features/board/drag/drag-state";
import { EmptyState, Skeleton } from "@/ui/layout/states";
import { AddColumn } from "./AddColumn";
import { ColumnView } from "./ColumnView";
import "@/features/board/board.css";

export function Columns({ view, onOpenCard }: { view: ShownView; onOpenCard(id: number): void }) {
  const { board, spec, lists, counts, totals } = view;
  const dragging = useDrag(({ item }) => item !== null);

  if (board.columns.length === 0) {
    return (
      <EmptyState
        icon={Columns3}
        title="This board has no columns"
        actions={canEdit(board) && <AddColumn board={board} />}
      >
        Columns are the stages that work goes through, from left to right.
      </EmptyState>
    );
  }
  return (
    <>
      <div className="columns" data-scrolls="x" data-dragging={dragging || undefined}>
        {board.columns.map((column) => {
          const list = lists.get(column.id);
          const count = counts.byColumn[column.id] ?? 0;
          return (
            list && (
              <ColumnView
                key={column.id}
                {...{ board, spec, column, list, count, onOpenCard }}
                total={totals[column.id] ?? 0}
              />
            )
          );
        })}
        {canEdit(board) && <AddColumn board={board} />}
      </div>
      <BoardDrag view={view} />
    </>
  );
}

export function BoardSkeleton() {
  return (
    <div className="columns columns-loading">
      {[4, 2, 3].map((rows) => (
        <Skeleton key={rows} rows={rows} />
      ))}
    </div>
  );
}
