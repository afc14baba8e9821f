import { getRouteApi, Outlet } from "@tanstack/react-router";
import { Archive, History, Paperclip } from "lucide-react";
import { Suspense, useCallback, useState } from "react";
import { useMarkOpened } from "@/api/board-list";
import { nameInAddress } from "@/api/card-keys";
import { useMidnightRefresh } from "@/api/live/midnight";
import { useRoom, useView } from "@/api/live/use-board";
import { hasStatus, isRefusal } from "@/api/problem";
import { useUser } from "@/api/session";
import { type BoardDialogName, BoardHeader } from "@/features/board/BoardHeader";
import { BoardSkeleton } from "@/features/board/columns/Columns";
import { BoardStar } from "@/features/boards/BoardStar";
import { ConnectionBanner, ConnectionStatus } from "@/features/connection/ConnectionStatus";
import { ExportMenu } from "@/features/export/ExportMenu";
import { useFilterRepair } from "@/features/filters/use-filter-repair";
import { WatchBoardButton } from "@/features/inbox/WatchBoardButton";
import { Presence } from "@/features/presence/Presence";
import { IconButton } from "@/ui/controls/Button";
import { PicturesOf } from "@/ui/display/Avatar";
import { useCommands } from "@/ui/keyboard/commands";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";
import { PageHeader } from "@/ui/layout/Page";
import { ErrorState } from "@/ui/layout/states";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";
import { BoardDialog } from "./BoardDialog";
import { BoardMembers } from "./BoardMembers";
import { BoardTabs } from "./BoardTabs";
import { BoardContext } from "./board-context";
import { type Panel, viewSpecOf } from "./board-search";
import { MissingBoard } from "./MissingBoard";
import { OpenCard } from "./OpenCard";
import { useBoardSearch } from "./use-board-search";

const ActivityPanel = onDemand(
  async () => (await import("@/features/activity/ActivityPanel")).ActivityPanel,
  NotFetchedDialog,
);
const ArchivePanel = onDemand(
  async () => (await import("@/features/archive/ArchivePanel")).ArchivePanel,
  NotFetchedDialog,
);
const AutomationPanel = onDemand(async () => (await import("./AutomationPanel")).AutomationPanel, NotFetchedDialog);

const route = getRouteApi("/signed-in/boards/$boardId");

/** What all of a board's pages share: the header, the room and the card dialog. */
export function BoardRoute() {
  const { boardId } = route.useParams();
  const { is_guest } = useUser();
  const [search, changeSearch] = useBoardSearch();
  const showCard = useOverlayParam<string | number>("card");
  const openCard = useCallback((id?: number) => showCard(id && nameInAddress(boardId, id)), [showCard, boardId]);
  const openPanel = useOverlayParam<Panel>("panel");
  const [dialog, setDialog] = useState<BoardDialogName>();

  const { view, outdated, error, refetch } = useView(boardId, viewSpecOf(search));
  useRoom(boardId, { denied: !view && isRefusal(error) });
  useMidnightRefresh(view?.board);
  useMarkOpened(view?.board.id);
  const repairing = useFilterRepair(boardId, search, error, changeSearch);
  useCommands(
    view?.board.role === "owner"
      ? [{ name: "Fetch files from Trello", icon: Paperclip, run: () => setDialog("trelloFiles") }]
      : [],
  );

  if (!view || hasStatus(error, 404)) {
    return (
      <>
        <PageHeader title="Board" />
        {(!error || repairing) && <BoardSkeleton />}
        {hasStatus(error, 404) ? (
          <MissingBoard boardId={boardId} cardName={search.card} />
        ) : (
          error && !repairing && <ErrorState error={error} onRetry={() => refetch()} />
        )}
      </>
    );
  }

  const { board } = view;
  const page = (
    <BoardContext value={{ board, view, outdated, openCard }}>
      <BoardHeader
        board={board}
        star={<BoardStar boardId={boardId} />}
        tabs={<BoardTabs boardId={boardId} search={search} />}
        onOpenAutomation={() => openPanel("automation")}
        onOpen={setDialog}
      >
        <Presence board={board} />
        <ConnectionStatus />
        <BoardMembers board={board} />
        <WatchBoardButton board={board} />
        {!is_guest && <ExportMenu board={board} spec={viewSpecOf(search)} />}
        <IconButton icon={History} label="Activity" onPress={() => openPanel("activity")} />
        <IconButton icon={Archive} label="Archive" onPress={() => openPanel("archive")} />
      </BoardHeader>
      <ConnectionBanner />
      <Outlet />
      {dialog && <BoardDialog name={dialog} board={board} onClose={() => setDialog(undefined)} />}
      <Suspense>
        {search.panel === "archive" && <ArchivePanel board={board} onOpenCard={openCard} onClose={() => openPanel()} />}
      </Suspense>
      <Suspense>
        {search.panel === "activity" && (
          <ActivityPanel board={board} rev={view.counts.rev} onOpenCard={openCard} onClose={() => openPanel()} />
        )}
      </Suspense>
      <Suspense>
        {search.panel === "automation" && <AutomationPanel board={board} onClose={() => openPanel()} />}
      </Suspense>
      {search.card && <OpenCard board={board} name={search.card} onClose={() => openCard()} />}
    </BoardContext>
  );
  return <PicturesOf people={board.members}>{page}</PicturesOf>;
}
