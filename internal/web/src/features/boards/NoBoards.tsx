import { SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { useUser } from "@/api/session";
import { EmptyState } from "@/ui/layout/states";
import { SampleBoardButton } from "./SampleBoardButton";

export function NoBoards({ actions }: { actions: ReactNode }) {
  if (useUser().is_guest) {
    return (
      <EmptyState icon={SquareKanban} title="No boards yet">
        As a guest, you see a board once one of its owners has added you.
      </EmptyState>
    );
  }
  return (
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
      Look around a sample with four months of a team’s work, create an empty board, or bring one over from Trello,
      Jira, Linear or a spreadsheet.
    </EmptyState>
  );
}
