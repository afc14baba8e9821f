import { Link, useMatches } from "@tanstack/react-router";
import { useState } from "react";
import { filtersOf } from "@/api/filter";
import { useBoardSearch } from "./use-board-search";

/** The board's own path begins every other page's, so it alone has to match exactly. */
const itself = { exact: true, includeSearch: false };
/** A page is the current one whatever the filters, which the address spells in its own way. */
const anySearch = { includeSearch: false };

/** The filters go along to the pages that apply them, and Board leads back to the cards as they were left. */
export function BoardTabs({ boardId }: { boardId: number }) {
  const [search] = useBoardSearch();
  const params = { boardId };
  const page = useMatches({ select: (matches) => matches.at(-1)?.routeId.split("/").at(-1) });
  const onCards = page === "";
  const [left, setLeft] = useState(search);
  const [filtered, setFiltered] = useState(search);
  if (onCards && left !== search) setLeft(search);
  if ((onCards || page === "flow" || page === "replay") && filtered !== search) setFiltered(search);
  const filters = filtersOf(filtered);
  const { layout, columns, sort, lanes, collapsed, empty, view, date, zoom } = left;
  const cards = { ...filters, layout, columns, sort, lanes, collapsed, empty, view, date, zoom };
  return (
    <nav className="board-tabs" aria-label="Pages of this board">
      <Link to="/boards/$boardId" params={params} search={cards} activeOptions={itself}>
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
