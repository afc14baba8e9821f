import { getRouteApi } from "@tanstack/react-router";
import { Archive } from "lucide-react";
import { useCallback, useState } from "react";
import { useRoom, useView } from "@/api/live/use-board";
import { hasStatus, isRefusal } from "@/api/problem";
import { ArchivePanel } from "@/features/archive/ArchivePanel";
import { BoardHeader } from "@/features/board/BoardHeader";
import { BoardSkeleton, Columns } from "@/features/board/Columns";
import { CardDialog } from "@/features/card/CardDialog";
import { ConnectionBanner, ConnectionStatus } from "@/features/connection/ConnectionStatus";
import { MembersButton } from "@/features/members/MembersButton";
import { IconButton } from "@/ui/Button";
import { PageHeader } from "@/ui/Page";
import { ErrorState } from "@/ui/states";
import { viewSpecOf } from "./board-search";
import { NotFound } from "./NotFound";

const route = getRouteApi("/signed-in/boards/$boardId");

/** Where the features of a board's page meet. */
export function BoardRoute() {
  const { boardId } = route.useParams();
  const search = route.useSearch();
  const navigate = route.useNavigate();
  const openCard = useCallback((card?: number) => navigate({ search: (rest) => ({ ...rest, card }) }), [navigate]);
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
    <>
      <BoardHeader board={board}>
        <ConnectionStatus />
        <MembersButton board={board} />
        <IconButton icon={Archive} label="Archive" onPress={() => setArchiveOpen(true)} />
      </BoardHeader>
      <ConnectionBanner />
      <Columns view={view} onOpenCard={openCard} />
      {archiveOpen && <ArchivePanel board={board} onOpenCard={openCard} onClose={() => setArchiveOpen(false)} />}
      {search.card && <CardDialog key={search.card} board={board} cardId={search.card} onClose={() => openCard()} />}
    </>
  );
}
