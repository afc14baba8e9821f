import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import type { ReactNode } from "react";
import { fewBoards, latestFirst } from "@/api/board-list";
import { boardListQuery } from "@/api/boards";
import { rememberKey } from "@/api/card-keys";
import { api } from "@/api/client";
import { unwrap } from "@/api/problem";
import { keys } from "@/api/query-client";
import type { BoardSummary, LocatedCard } from "@/api/types";
import { placeOf } from "@/api/vocabulary";
import { useDebounced } from "@/ui/controls/use-debounced";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { foldText } from "@/ui/display/format";
import { KindIcon } from "@/ui/display/KindIcon";
import type { Command } from "@/ui/keyboard/commands";
import { KeyHint } from "@/ui/keyboard/KeyHint";

export const mostCardsFound = 50;

export interface Result {
  key: string;
  group: "Commands" | "Boards" | "Cards";
  name: string;
  mark: ReactNode;
  note?: ReactNode;
  run(): unknown;
}

/** Commands and boards are matched here, and cards by the server. */
export function useResults(typed: string, commands: readonly Command[]) {
  const navigate = useNavigate();
  const here = useParams({ strict: false }).boardId;
  const boards = useQuery(boardListQuery).data ?? [];
  const q = useDebounced(typed);
  const found = useQuery({
    queryKey: [...keys.mine, "search", q],
    queryFn: ({ signal }) =>
      unwrap(api.GET("/api/v1/search", { params: { query: { q, limit: mostCardsFound } }, signal })),
    enabled: q !== "",
    placeholderData: keepPreviousData,
    gcTime: 0,
  });

  const commandResults = commands
    // What belongs to this page comes before what works everywhere.
    .toSorted((a, b) => Number(a.overDialogs ?? false) - Number(b.overDialogs ?? false))
    .flatMap(({ name, icon: Icon, shortcut, run }): Result[] => {
      const note = shortcut && <KeyHint shortcut={shortcut} />;
      return name ? [{ key: name, group: "Commands", name, mark: Icon && <Icon />, note, run }] : [];
    });

  const words = foldText(typed).split(/\s+/);
  const matches = ({ name }: { name: string }) => words.every((word) => foldText(name).includes(word));

  // Only so many are shown, so the one whose whole name was typed must be among them.
  const rank = (board: BoardSummary) => (foldText(board.name) === foldText(typed) ? 2 : Number(board.starred));
  const boardResults = latestFirst(boards.filter((board) => !board.archived_at && matches(board)))
    .sort((a, b) => rank(b) - rank(a))
    .slice(0, fewBoards)
    .map(
      (board): Result => ({
        key: `board-${board.id}`,
        group: "Boards",
        name: board.name,
        mark: <BoardAvatar board={board} />,
        run: () => navigate({ to: "/boards/$boardId", params: { boardId: board.id } }),
      }),
    );

  // Every board has a #12, and the one meant is most likely on this board.
  const meant = (card: LocatedCard) => Number(card.board_id === here && String(card.number) === q.replace("#", ""));
  const cards = (typed && q && found.data?.cards) || [];
  const cardResults = cards
    .toSorted((a, b) => meant(b) - meant(a))
    .map(
      (card): Result => ({
        key: `card-${card.id}`,
        group: "Cards",
        name: card.title,
        mark: <KindIcon kind={card.column_kind} />,
        note: (
          <small className="truncate">
            {card.key} · {card.board_name} · {placeOf(card)}
          </small>
        ),
        run: () =>
          navigate({
            to: "/boards/$boardId",
            params: { boardId: card.board_id },
            search: (filters) => ({ ...(card.board_id === here && filters), card: rememberKey(card) }),
          }),
      }),
    );

  return {
    results: [...commandResults.filter(matches), ...boardResults, ...cardResults],
    /** The cards shown are still those of an earlier text. */
    searching: typed !== "" && (typed !== q || found.isPending || found.isPlaceholderData),
    capped: cards.length === mostCardsFound,
    error: typed ? found.error : null,
  };
}
