import { getRouteApi, Outlet, useNavigate } from "@tanstack/react-router";
import { Archive } from "lucide-react";
import { useCallback, useState } from "react";
import { useRoom, useView } from "@/api/live/use-board";
import { hasStatus, isRefusal } from "@/api/problem";
import { ArchivePanel } from "@/features/archive/ArchivePanel";
import { BoardHeader } from "@/features/board/BoardHeader";
import { BoardSkeleton } from "@/features/board/Columns";
import { LazyCardDialog } from "@/features/card/LazyCardDialog";
import { ConnectionBanner, ConnectionStatus } from "@/features/connection/ConnectionStatus";
import { MembersButton } from "@/features/members/MembersButton";
import { IconButton } from "@/ui/Button";
import { PageHeader } from "@/ui/Page";
import { ErrorState } from "@/ui/states";
import { BoardTabs } from "./BoardTabs";
import { BoardContext } from "./board-context";
import { viewSpecOf } from "./board-search";
import { NotFound } from "./NotFound";

const route = getRouteApi("/signed-in/boards/$boardId");

/** What all of a board's pages share: the header, the room and the card dialog. */
export function BoardRoute() {
  const { boardId } = route.useParams();
  const search = route.useSearch();
  const navigate = useNavigate();
  const openCard = useCallback(
    (card?: number) => navigate({ to: ".", search: (rest) => ({ ...rest, card }) }),
    [navigate],
  );
  const [archiveOpen, setArchiveOpen] = useState(false);

  const { view, error, refetch } = useView(boardId, viewSpecOf(search));
  useRoom(boardId, { denied: !view && isRefusal(error) });

  if (!view || hasStatus(error, 404)) {
    return (
      <>
        <PageHeader title="Board" />
        {!error && <BoardSkeleton />}
        {hasStatus(error, 404) ? (
          <NotFound title="This board is not available">It was deleted, or you are not one of its members.</NotFound>
        ) : (
          error && <ErrorState error={error} onRetry={() => refetch()} />
        )}
      </>
    );
  }

  const { board } = view;
  return (
    <BoardContext value={{ board, view, openCard }}>
      <BoardHeader board={board} tabs={<BoardTabs boardId={boardId} />}>
        <ConnectionStatus />
        <MembersButton board={board} />
        <IconButton icon={Archive} label="Archive" onPress={() => setArchiveOpen(true)} />
      </BoardHeader>
      <ConnectionBanner />
      <Outlet />
      {archiveOpen && <ArchivePanel board={board} onOpenCard={openCard} onClose={() => setArchiveOpen(false)} />}
      {search.card && (
        <LazyCardDialog key={search.card} board={board} cardId={search.card} onClose={() => openCard()} />
      )}
    </BoardContext>
  );
}
