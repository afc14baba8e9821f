import { canEdit, canManage } from "@/api/boards";
import { deleteColumn, restoreColumn } from "@/api/columns";
import type { Board } from "@/api/types";
import { counted } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import { ArchivedActions } from "@/ui/documents/ArchivedActions";
import { Row, RowSection } from "@/ui/layout/Page";
import { Dialog } from "@/ui/overlays/Dialog";
import { ArchivedCards } from "./ArchivedCards";

interface Props {
  board: Board;
  onOpenCard(id: number): void;
  onClose(): void;
}

export function ArchivePanel({ board, onOpenCard, onClose }: Props) {
  return (
    <Dialog title="Archive" shape="panel" onClose={onClose}>
      {board.archived_columns.length > 0 && (
        <RowSection title="Columns" level={3}>
          {board.archived_columns.map((column) => (
            <Row
              key={column.id}
              mark={<KindIcon kind={column.kind} />}
              name={column.name}
              detail={counted(column.count, "card")}
            >
              {canEdit(board) && (
                <ArchivedActions
                  noun="column"
                  name={column.name}
                  contents="with all the cards in it"
                  onRestore={() => restoreColumn(column)}
                  onDelete={canManage(board) ? () => deleteColumn(column) : undefined}
                />
              )}
            </Row>
          ))}
        </RowSection>
      )}
      <ArchivedCards board={board} onOpenCard={onOpenCard} />
    </Dialog>
  );
}
