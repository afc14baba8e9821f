import { useState } from "react";
import { BoardListPage } from "@/features/boards/BoardListPage";
import { ImportDialog } from "@/features/import/ImportDialog";

export function BoardsRoute() {
  const [importing, setImporting] = useState(false);
  return (
    <>
      <BoardListPage onImport={() => setImporting(true)} />
      {importing && <ImportDialog onClose={() => setImporting(false)} />}
    </>
  );
}
