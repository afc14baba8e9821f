import { PanelsTopLeft } from "lucide-react";
import { memo, Suspense } from "react";
import { canEdit } from "@/api/boards";
import { useOldCards } from "@/api/flow";
import type { Board } from "@/api/types";
import { BoardSkeleton, Columns } from "@/features/board/columns/Columns";
import { BoardKeys } from "@/features/board/keyboard/BoardKeys";
import { SelectButton } from "@/features/board/selection/SelectionBar";
import { copyLink } from "@/features/card/actions/copy-link";
import { useCardDrops } from "@/features/files/use-card-drops";
import { ChoiceMenu } from "@/features/filters/ChoiceMenu";
import { FilterBar } from "@/features/filters/FilterBar";
import { toggleWatching } from "@/features/inbox/toggle-watching";
import { BoardViews } from "@/features/saved-views/BoardViews";
import { NotFetched, onDemand } from "@/ui/layout/on-demand";
import { useOpenBoard } from "./board-context";
import { layoutNames, settingsOf } from "./board-search";
import { layouts } from "./layouts";
import { useBoardSearch } from "./use-board-search";

const Swimlanes = onDemand(async () => (await import("@/features/board/lanes/Swimlanes")).Swimlanes, NotFetched);

/** A board's first page: its columns and cards. */
export function BoardCardsPage() {
  const { board, view, outdated, openCard } = useOpenBoard();
  const [search, change] = useBoardSearch();
  useOldCards(board.id);
  useCardDrops(board.id, canEdit(board));
  const { lanes } = view.spec;
  const Layout = search.layout && layouts[search.layout];
  return (
    <>
      <FilterBar
        view={view}
        chosen={search}
        onChange={change}
        hasLanes={!Layout}
        hasSort={!Layout || search.layout === "table"}
      >
        <ViewControls board={board} />
      </FilterBar>
      {outdated && (
        <p className="banner" role="alert">
          Your change to the filters is not applied yet. It will be as soon as the server answers.
        </p>
      )}
      {Layout ? (
        <Suspense fallback={<BoardSkeleton />}>
          <Layout view={view} period={search} onPeriod={change} onOpenCard={openCard} />
        </Suspense>
      ) : lanes && board.columns.length > 0 ? (
        <Suspense fallback={<BoardSkeleton />}>
          <Swimlanes key={lanes} view={view} kind={lanes} layout={search} onLayout={change} onOpenCard={openCard} />
        </Suspense>
      ) : (
        <Columns view={view} onOpenCard={openCard} />
      )}
      <BoardKeys view={view} onToggleWatch={({ id, key }) => toggleWatching("card", id, key)} onCopyLink={copyLink} />
    </>
  );
}

const ViewControls = memo(function ViewControls({ board }: { board: Board }) {
  const [search, change] = useBoardSearch();
  return (
    <>
      <ChoiceMenu
        label="Layout"
        icon={PanelsTopLeft}
        unset="Board"
        names={layoutNames}
        value={search.layout}
        onChange={(layout) => change({ layout })}
      />
      <BoardViews board={board} openId={search.view} current={settingsOf(search)} />
      {canEdit(board) && !search.layout && <SelectButton />}
    </>
  );
});
