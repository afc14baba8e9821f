import { useQuery } from "@tanstack/react-query";
import { Link } from "@tanstack/react-router";
import { fewBoards, latestFirst } from "@/api/board-list";
import { boardListQuery } from "@/api/boards";
import type { BoardSummary } from "@/api/types";
import { BoardAvatar } from "@/ui/display/BoardAvatar";

/** The sidebar's boards. Recent ones are listed by name, so that opening one does not shuffle the rest. */
export function BoardLinks() {
  const boards = useQuery(boardListQuery).data?.filter((board) => !board.archived_at) ?? [];
  const others = boards.filter((board) => !board.starred);
  const recent = new Set(latestFirst(others).slice(0, fewBoards));
  return (
    <>
      <Links title="Starred" boards={boards.filter((board) => board.starred)} />
      <Links title="Your boards" boards={others.filter((board) => recent.has(board))} />
    </>
  );
}

function Links({ title, boards }: { title: string; boards: BoardSummary[] }) {
  return (
    <>
      {boards.length > 0 && <p className="nav-heading">{title}</p>}
      {boards.map((board) => (
        <Link key={board.id} to="/boards/$boardId" params={{ boardId: board.id }} className="nav-link">
          <BoardAvatar board={board} />
          <span className="truncate">{board.name}</span>
        </Link>
      ))}
    </>
  );
}
