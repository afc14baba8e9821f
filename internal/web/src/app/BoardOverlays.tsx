import { getRouteApi } from "@tanstack/react-router";
import { Suspense } from "react";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";
import { OnTop } from "@/ui/overlays/OnTop";
import { useOpenBoard } from "./board-context";
import { OpenCard } from "./OpenCard";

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

/** The panel and the card that the address opens over a board's page. */
export function BoardOverlays({ onClosePanel }: { onClosePanel(): void }) {
  const { board, view, openCard } = useOpenBoard();
  const { panel, card } = route.useSearch();
  const shared = { board, onClose: onClosePanel };
  const dialog = card && <OpenCard board={board} name={card} onClose={() => openCard()} />;
  return (
    <Suspense key={panel}>
      {panel === "archive" && <ArchivePanel {...shared} onOpenCard={openCard} />}
      {panel === "activity" && <ActivityPanel {...shared} rev={view.counts.rev} onOpenCard={openCard} />}
      {panel === "automation" && <AutomationPanel {...shared} />}
      {panel ? <OnTop>{dialog}</OnTop> : dialog}
    </Suspense>
  );
}
