import { useQuery } from "@tanstack/react-query";
import { DoorOpen } from "lucide-react";
import type { ReactNode } from "react";
import { whileOnScreen } from "@/api/live/mine";
import { counted } from "@/ui/display/format";
import { EmptyState } from "@/ui/layout/states";
import { JoinButton } from "./JoinButton";
import { openBoardQuery } from "./open-boards";

/** For someone who has followed a link to a board that they are not on. The children are for one that cannot be joined. */
export function JoinOffer({ boardId, children }: { boardId: number; children: ReactNode }) {
  const {
    data: board,
    isFetched,
    error,
  } = useQuery({
    ...openBoardQuery(boardId),
    ...whileOnScreen,
    refetchInterval: ({ state }) => state.status === "success" && whileOnScreen.refetchInterval,
  });
  if (!isFetched) return null;
  if (error || !board) return children;
  return (
    <EmptyState icon={DoorOpen} title={board.name} actions={<JoinButton board={board} variant="primary" />}>
      {board.description && <span className="board-description">{board.description}</span>}
      This board has {counted(board.member_count, "member")}, and is open to the company. Join it to see its cards.
    </EmptyState>
  );
}
