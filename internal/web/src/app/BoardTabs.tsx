import { Link } from "@tanstack/react-router";

/** The board's own path begins every other page's, so it alone has to match exactly. */
const itself = { exact: true, includeSearch: false };

export function BoardTabs({ boardId }: { boardId: number }) {
  const params = { boardId };
  return (
    <nav className="board-tabs" aria-label="Pages of this board">
      <Link to="/boards/$boardId" params={params} activeOptions={itself}>
        Board
      </Link>
      <Link to="/boards/$boardId/flow" params={params}>
        Flow
      </Link>
      <Link to="/boards/$boardId/notes" params={params}>
        Notes
      </Link>
      <Link to="/boards/$boardId/canvases" params={params}>
        Canvases
      </Link>
      <Link to="/boards/$boardId/replay" params={params}>
        Replay
      </Link>
    </nav>
  );
}
