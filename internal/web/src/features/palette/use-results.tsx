import { useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { useNavigate, useParams } from "@tanstack/react-router";
import { Bookmark, ChevronsDown } from "lucide-react";
import type { ReactNode } from "react";
import { fewBoards, latestFirst } from "@/api/board-list";
import { boardListQuery } from "@/api/boards";
import { rememberKey } from "@/api/card-keys";
import { savedViewsQuery, searchOf } from "@/api/saved-views";
import type { BoardSummary } from "@/api/types";
import { useDebounced } from "@/ui/controls/use-debounced";
import { BoardAvatar } from "@/ui/display/BoardAvatar";
import { foldText } from "@/ui/display/format";
import type { Command } from "@/ui/keyboard/commands";
import { KeyHint } from "@/ui/keyboard/KeyHint";
import { HitIcon, Marked } from "./HitText";
import { type Hit, hitsOf, linkTo, searchQuery, whereIs } from "./search";

export interface Result {
  key: string;
  group: "Commands" | "Boards" | "Views" | "Found";
  name: ReactNode;
  /** A second line. */
  excerpt?: ReactNode;
  keepsOpen?: boolean;
  mark: ReactNode;
  note?: ReactNode;
  run(): unknown;
}

/** Commands and boards are matched here, and the rest by the server. */
export function useResults(typed: string, commands: readonly Command[]) {
  const navigate = useNavigate();
  const here = useParams({ strict: false }).boardId;
  const boards = useQuery(boardListQuery).data ?? [];
  const viewsAcross = useQuery(savedViewsQuery()).data ?? [];
  const viewsHere = useQuery({ ...savedViewsQuery(here), enabled: here !== undefined }).data;
  const q = useDebounced(typed);
  const found = useInfiniteQuery({ ...searchQuery(q), gcTime: 0 });

  const commandResults = commands
    // What belongs to this page comes before what works everywhere.
    .toSorted((a, b) => Number(a.overDialogs ?? false) - Number(b.overDialogs ?? false))
    .flatMap(({ name, icon: Icon, shortcut, run }): (Result & { name: string })[] => {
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

  const viewResults = [...(here ? (viewsHere ?? []) : []), ...viewsAcross]
    .filter(matches)
    .slice(0, fewBoards)
    .map(
      (view): Result => ({
        key: `view-${view.id}`,
        group: "Views",
        name: view.name,
        mark: <Bookmark />,
        run: () =>
          view.board_id
            ? navigate({ to: "/boards/$boardId", params: { boardId: view.board_id }, search: searchOf(view) })
            : navigate({ to: "/all-cards", search: searchOf(view) }),
      }),
    );

  // Every board has a #12, and the one meant is most likely on this board.
  const meant = ({ card }: Hit) => Number(card?.board_id === here && String(card?.number) === q.replace("#", ""));
  const hits = hitsOf((typed && q && found.data?.pages) || []).sort((a, b) => meant(b) - meant(a));
  const hitResults = hits.map(
    (hit, index): Result => ({
      key: `hit-${index}`,
      group: "Found",
      name: <Marked {...hit.title} />,
      excerpt: hit.excerpt.text && <Marked {...hit.excerpt} />,
      mark: <HitIcon hit={hit} />,
      note: <small className="truncate">{whereIs(hit)}</small>,
      run() {
        if (hit.card_id && hit.card_key) rememberKey({ id: hit.card_id, key: hit.card_key });
        return navigate(linkTo(hit, here));
      },
    }),
  );
  const hasMore = hits.length > 0 && found.hasNextPage;
  const more: Result = {
    // That of the next hit, which so takes its place under the cursor.
    key: `hit-${hits.length}`,
    group: "Found",
    name: "Show more",
    mark: <ChevronsDown />,
    keepsOpen: true,
    run: () => found.fetchNextPage({ cancelRefetch: false }),
  };

  return {
    results: [
      ...commandResults.filter(matches),
      ...boardResults,
      ...viewResults,
      ...hitResults,
      ...(hasMore ? [more] : []),
    ],
    /** The hits shown are still those of an earlier text. */
    searching: typed !== "" && (typed !== q || found.isPending || found.isPlaceholderData),
    hitCount: hits.length,
    hasMore,
    error: typed ? found.error : null,
  };
}
