import { useQuery } from "@tanstack/react-query";
import { boardListQuery } from "@/api/boards";
import { StarButton } from "./StarButton";

/** The star in a board's own header. Stars are in the list of boards, since a board reads the same to all its members. */
export function BoardStar({ boardId }: { boardId: number }) {
  const board = useQuery({ ...boardListQuery, refetchOnMount: false }).data?.find(({ id }) => id === boardId);
  return <span className="board-star wide-only">{board && <StarButton key={boardId} board={board} />}</span>;
}
