import { Link } from "@tanstack/react-router";
import type { Filters } from "@/api/types";

/** The board's own path begins every other page's, so it alone has to match exactly. */
const itself = { exact: true, includeSearch: false };
/** A page is the current one whatever the filters, which the address spells in its own way. */
const anySearch = { includeSearch: false };

/** The filters go along to the pages that apply them. */
export function BoardTabs({ boardId, filters }: { boardId: number; filters: Filters }) {
  const params = { boardId };
  return (
    <nav className="board-tabs" aria-label="Pages of this board">
      <Link to="/boards/$boardId" params={params} search={filters} activeOptions={itself}>
        Board
      </Link>
      <Link to="/boards/$boardId/flow" params={params} search={filters} activeOptions={anySearch}>
        Flow
      </Link>
      <Link to="/boards/$boardId/notes" params={params}>
        Notes
      </Link>
      <Link to="/boards/$boardId/canvases" params={params}>
        Canvases
      </Link>
      <Link to="/boards/$boardId/replay" params={params} search={filters} activeOptions={anySearch}>
        Replay
      </Link>
    </nav>
  );
}
