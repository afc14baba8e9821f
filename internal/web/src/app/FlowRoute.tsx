import { getRouteApi } from "@tanstack/react-router";
import { FlowPage } from "@/features/flow/FlowPage";
import type { FlowSearch } from "@/features/flow/search";
import { useOpenBoard } from "./board-context";

const route = getRouteApi("/signed-in/boards/$boardId/flow");

export function FlowRoute() {
  const { view, openCard } = useOpenBoard();
  const navigate = route.useNavigate();
  const filter = (change: FlowSearch) => navigate({ search: (rest) => ({ ...rest, ...change }) });
  return <FlowPage view={view} search={route.useSearch()} onFilter={filter} onOpenCard={openCard} />;
}
