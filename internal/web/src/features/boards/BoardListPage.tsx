import { useQuery } from "@tanstack/react-query";
import { Plus, SquareKanban, Upload } from "lucide-react";
import { useState } from "react";
import { boardListQuery } from "@/api/boards";
import { whileOnScreen } from "@/api/live/mine";
import { useUser } from "@/api/session";
import type { BoardSummary } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { PageHeader, RowSection } from "@/ui/layout/Page";
import { useRowKeys } from "@/ui/layout/PagedRows";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { BoardRow } from "./BoardRow";
import { NewBoardDialog } from "./NewBoardDialog";
import { SampleBoardButton } from "./SampleBoardButton";

export function BoardListPage({ onImport }: { onImport(): void }) {
  const list = useQuery({ ...boardListQuery, ...whileOnScreen });
  const { is_guest } = useUser();
  const [creating, setCreating] = useState(false);
  const empty = list.data?.length === 0;
  useRowKeys();
  useCommands(
    is_guest
      ? []
      : [
          { name: "New board", icon: Plus, run: () => setCreating(true) },
          { name: "Import a board", icon: Upload, run: onImport },
        ],
  );
  const actions = !is_guest && (
    <>
      <Button icon={Upload} onPress={onImport}>
        Import
      </Button>
      <Button variant={empty ? "secondary" : "primary"} icon={Plus} onPress={() => setCreating(true)}>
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
            boards.length === 0 && is_guest ? (
              <EmptyState icon={SquareKanban} title="No boards yet">
                As a guest, you see a board once one of its owners has added you.
              </EmptyState>
            ) : boards.length === 0 ? (
              <EmptyState
                icon={SquareKanban}
                title="Start with a board"
                actions={
                  <>
                    <div className="sample-offer">
                      <SampleBoardButton variant="primary" />
                    </div>
                    {actions}
                  </>
                }
              >
                Look around a sample with four months of a team’s work, create an empty board, or bring one over from
                Trello, Jira, Linear or a spreadsheet.
              </EmptyState>
            ) : (
              <>
                <BoardSection title="Active" boards={boards.filter((board) => !board.archived_at)} />
                <BoardSection title="Archived" boards={boards.filter((board) => board.archived_at)} />
                <div>{!is_guest && <SampleBoardButton variant="ghost" />}</div>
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
