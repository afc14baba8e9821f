import type { Board } from "@/api/types";
import { ImportDialog } from "@/features/import/ImportDialog";
import { inviteToBoard } from "./invite-to-board";

export const NewerExportDialog = ({ board, onClose }: { board: Board; onClose(): void }) => (
  <ImportDialog into={board} invite={inviteToBoard} onClose={onClose} />
);
