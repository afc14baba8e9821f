import { getRouteApi, useNavigate } from "@tanstack/react-router";
import { useCallback } from "react";
import { type BoardSearch, parseBoardSearch } from "./board-search";

const route = getRouteApi("/signed-in/boards/$boardId");

/** Leaves out what is open over the page, so that opening a card does not redraw the page. */
const withoutOverlays = ({ card, file, at, panel, ...page }: BoardSearch) => page;

/** The board's URL, and a way to change a part of it. Changes replace the history entry, so Back leaves the board. */
export function useBoardSearch() {
  const navigate = useNavigate();
  const change = useCallback(
    (part: BoardSearch) =>
      void navigate({
        to: ".",
        replace: true,
        search: (rest) => ({ ...rest, ...parseBoardSearch({ ...rest, ...part }) }),
      }),
    [navigate],
  );
  return [route.useSearch({ select: withoutOverlays, structuralSharing: true }), change] as const;
}
