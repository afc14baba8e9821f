import { useQuery } from "@tanstack/react-query";
import { Plus, SquareKanban, Upload } from "lucide-react";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import type { BoardSummary } from "@/api/types";
import { Button } from "@/ui/Button";
import { PageHeader, RowSection } from "@/ui/Page";
import { EmptyState, Loaded } from "@/ui/states";
import { BoardRow } from "./BoardRow";
import { NewBoardDialog } from "./NewBoardDialog";

export function BoardListPage({ onImport }: { onImport(): void }) {
  const list = useQuery(boardListQuery);
  const [creating, setCreating] = useState(false);
  const actions = (
    <>
      <Button icon={Upload} onPress={onImport}>
        Import
      </Button>
      <Button variant="primary" icon={Plus} onPress={() => setCreating(true)}>
        New board
      </Button>
    </>
  );

  return (
    <>
      <PageHeader title="Boards">{Boolean(list.data?.length) && actions}</PageHeader>
      <div className="page-body">
        <Loaded query={list}>
          {(boards) =>
            boards.length === 0 ? (
              <EmptyState icon={SquareKanban} title="Start with a board" actions={actions}>
                Create an empty one, or bring one over from Trello. Boards that others add you to appear here too.
              </EmptyState>
            ) : (
              <>
                <BoardSection title="Active" boards={boards.filter((board) => !board.archived_at)} />
                <BoardSection title="Archived" boards={boards.filter((board) => board.archived_at)} />
              </>
            )
          }
        </Loaded>
      </div>
      {creating && <NewBoardDialog onClose={() => setCreating(false)} />}
    </>
  );
}

function BoardSection({ title, boards }: { title: string; boards: BoardSummary[] }) {
  if (boards.length === 0) return null;
  return (
    <RowSection title={title}>
      {boards.map((board) => (
        <BoardRow key={board.id} board={board} />
      ))}
    </RowSection>
  );
}
