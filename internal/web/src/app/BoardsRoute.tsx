import { Suspense, useState } from "react";
import { BoardListPage } from "@/features/boards/BoardListPage";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";
import { inviteToBoard } from "./invite-to-board";

const ImportDialog = onDemand(
  async () => (await import("@/features/import/ImportDialog")).ImportDialog,
  NotFetchedDialog,
);

export function BoardsRoute() {
  const [importing, setImporting] = useState(false);
  return (
    <>
      <BoardListPage onImport={() => setImporting(true)} />
      <Suspense>{importing && <ImportDialog invite={inviteToBoard} onClose={() => setImporting(false)} />}</Suspense>
    </>
  );
}
