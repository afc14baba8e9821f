import { getRouteApi, Outlet } from "@tanstack/react-router";
import { Archive, History, Paperclip } from "lucide-react";
import { memo, useCallback, useState } from "react";
import { useMarkOpened } from "@/api/board-list";
import { nameInAddress } from "@/api/card-keys";
import { useMidnightRefresh } from "@/api/live/midnight";
import { useRoom, useView } from "@/api/live/use-board";
import { hasStatus, isRefusal } from "@/api/problem";
import { useUser } from "@/api/session";
import type { Board } from "@/api/types";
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
import { PageHeader } from "@/ui/layout/Page";
import { ErrorState } from "@/ui/layout/states";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";
import { BoardDialog } from "./BoardDialog";
import { BoardMembers } from "./BoardMembers";
import { BoardOverlays } from "./BoardOverlays";
import { BoardTabs } from "./BoardTabs";
import { BoardContext } from "./board-context";
import { type Panel, viewSpecOf } from "./board-search";
import { MissingBoard } from "./MissingBoard";
import { useBoardSearch } from "./use-board-search";

const route = getRouteApi("/signed-in/boards/$boardId");

/** What all of a board's pages share: the header, the room and the card dialog. */
export function BoardRoute() {
  const boardId = route.useParams({ select: (params) => params.boardId });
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
          <MissingBoard boardId={boardId} />
        ) : (
          error && !repairing && <ErrorState error={error} onRetry={() => refetch()} />
        )}
      </>
    );
  }

  const { board } = view;
  const page = (
    <BoardContext value={{ board, view, outdated, openCard }}>
      <Header board={board} onOpenPanel={openPanel} onOpenDialog={setDialog} />
      <ConnectionBanner />
      <Outlet />
      {dialog && <BoardDialog name={dialog} board={board} onClose={() => setDialog(undefined)} />}
      <BoardOverlays onClosePanel={() => openPanel()} />
    </BoardContext>
  );
  return <PicturesOf people={board.members}>{page}</PicturesOf>;
}

interface HeaderProps {
  board: Board;
  onOpenPanel(panel: Panel): void;
  onOpenDialog(dialog: BoardDialogName): void;
}

/** Knows neither the cards nor the filters, so that a move or a typed letter does not redraw it. */
const Header = memo(function Header({ board, onOpenPanel, onOpenDialog }: HeaderProps) {
  const { is_guest } = useUser();
  return (
    <BoardHeader
      board={board}
      star={<BoardStar boardId={board.id} />}
      tabs={<BoardTabs boardId={board.id} />}
      onOpenAutomation={() => onOpenPanel("automation")}
      onOpen={onOpenDialog}
    >
      <Presence board={board} />
      <ConnectionStatus />
      <BoardMembers board={board} />
      <WatchBoardButton board={board} />
      {!is_guest && <Export board={board} />}
      <IconButton icon={History} label="Activity" onPress={() => onOpenPanel("activity")} />
      <IconButton icon={Archive} label="Archive" onPress={() => onOpenPanel("archive")} />
    </BoardHeader>
  );
});

function Export({ board }: { board: Board }) {
  const [search] = useBoardSearch();
  return <ExportMenu board={board} spec={viewSpecOf(search)} />;
}
