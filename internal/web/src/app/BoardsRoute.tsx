import { lazy, Suspense, useState } from "react";
import { BoardListPage } from "@/features/boards/BoardListPage";

const ImportDialog = lazy(async () => ({ default: (await import("@/features/import/ImportDialog")).ImportDialog }));

export function BoardsRoute() {
  const [importing, setImporting] = useState(false);
  return (
    <>
      <BoardListPage onImport={() => setImporting(true)} />
      <Suspense>{importing && <ImportDialog onClose={() => setImporting(false)} />}</Suspense>
    </>
  );
}
