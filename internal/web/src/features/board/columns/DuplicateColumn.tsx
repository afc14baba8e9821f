import { changeBoard } from "@/api/boards";
import { api, byId } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { Column } from "@/api/types";
import { DuplicateDialog } from "@/ui/overlays/DuplicateDialog";

export function DuplicateColumn({ column, onClose }: { column: Column; onClose(): void }) {
  const duplicate = (name: string, with_cards: boolean) =>
    changeBoard(
      column.board_id,
      unwrap(api.POST("/api/v1/columns/{id}/copy", { ...byId(column.id), body: { name, with_cards } })),
    );
  return (
    <DuplicateDialog
      noun="column"
      name={column.name}
      hint="The copy comes right after it, with the same settings."
      contents="cards"
      onDuplicate={duplicate}
      onClose={onClose}
    />
  );
}
