import { getRouteApi, useLocation } from "@tanstack/react-router";
import { Columns3, Link2Off } from "lucide-react";
import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { Visit } from "@/api/public/visit";
import { BoardSkeleton } from "@/features/board/columns/Columns";
import { PublicCardDialog } from "@/features/board/public/PublicCardDialog";
import { PublicColumnView } from "@/features/board/public/PublicColumnView";
import { ConnectionBanner, ConnectionStatus } from "@/features/connection/ConnectionStatus";
import { PageHeader } from "@/ui/layout/Page";
import { EmptyState, ErrorState } from "@/ui/layout/states";
import logo from "@/ui/logo.svg";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";

const route = getRouteApi("/public");

/** A board as its public link shows it. The secret is in the fragment, which a browser never sends. */
export function PublicRoute() {
  const secret = new URLSearchParams(useLocation().hash).get("link") ?? "";
  return (
    <main className="public-page">
      <PublicBoard key={secret} secret={secret} />
    </main>
  );
}

function PublicBoard({ secret }: { secret: string }) {
  const [visit] = useState(() => new Visit(secret));
  useEffect(() => visit.start(), [visit]);
  const { view, ended, error } = useStore(visit.state);
  const { card } = route.useSearch();
  const openCard = useOverlayParam("card");
  const { board } = view;

  if (!board) {
    return (
      <>
        <PageHeader title="Public board" />
        {ended ? (
          <EmptyState icon={Link2Off} title="This link does not work">
            It is mistyped, or its board is no longer shared. Ask whoever sent it for a new one.
          </EmptyState>
        ) : error ? (
          <ErrorState error={error} onRetry={() => visit.read()} />
        ) : (
          <BoardSkeleton />
        )}
      </>
    );
  }

  const heading = (
    <div className="board-heading">
      <img src={logo} alt="Laneway" width={20} height={20} />
      <h1 className="truncate">{board.name}</h1>
      <span className="board-badge">View only</span>
    </div>
  );
  return (
    <>
      <PageHeader title={board.name} heading={heading}>
        <ConnectionStatus />
      </PageHeader>
      <ConnectionBanner />
      {board.columns.length === 0 ? (
        <EmptyState icon={Columns3} title="This board has no columns">
          They will show here as soon as they are added.
        </EmptyState>
      ) : (
        <div className="columns">
          {board.columns.map((column) => (
            <PublicColumnView key={column.id} {...{ visit, view, column }} today={board.today} onOpenCard={openCard} />
          ))}
        </div>
      )}
      {card && (
        <PublicCardDialog
          key={card}
          {...{ visit, board }}
          cardId={card}
          rev={view.cards.get(card)?.rev ?? board.rev}
          onClose={() => openCard()}
        />
      )}
    </>
  );
}
