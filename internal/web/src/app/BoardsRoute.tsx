import { Suspense, useState } from "react";
import { BoardListPage } from "@/features/boards/BoardListPage";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";

const ImportDialog = onDemand(
  async () => (await import("@/features/import/ImportDialog")).ImportDialog,
  NotFetchedDialog,
);

export function BoardsRoute() {
  const [importing, setImporting] = useState(false);
  return (
    <>
      <BoardListPage onImport={() => setImporting(true)} />
      <Suspense>{importing && <ImportDialog onClose={() => setImporting(false)} />}</Suspense>
    </>
  );
}
