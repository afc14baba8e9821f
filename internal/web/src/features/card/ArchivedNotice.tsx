import { canEdit } from "@/api/boards";
import { restoreColumn } from "@/api/columns";
import type { Board, Card } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import { attempt } from "@/ui/overlays/toasts";

/** Says why a card is not to be seen on its board, if it is not. */
export function ArchivedNotice({ board, card }: { board: Board; card: Card }) {
  if (card.archived_at) return <Notice tone="warning">This card is archived.</Notice>;
  const column = board.archived_columns.find(({ id }) => id === card.column_id);
  if (!column) return null;
  const restore = keepFocusInside(() => attempt("The column was not restored", () => restoreColumn(column)));
  return (
    <Notice tone="warning">
      This card is archived with its column, “{column.name}”.
      {canEdit(board) && (
        <div>
          <Button onPress={restore}>Restore column</Button>
        </div>
      )}
    </Notice>
  );
}
