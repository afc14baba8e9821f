import { getRouteApi } from "@tanstack/react-router";
import { FilterBar } from "@/features/filters/FilterBar";
import { FlowPage } from "@/features/flow/FlowPage";
import type { FlowSearch } from "@/features/flow/search";
import { useOpenBoard } from "./board-context";
import { useBoardSearch } from "./use-board-search";

const route = getRouteApi("/signed-in/boards/$boardId/flow");

export function FlowRoute() {
  const { view, openCard } = useOpenBoard();
  const navigate = route.useNavigate();
  const [filters, changeFilters] = useBoardSearch();
  const change = (part: FlowSearch) => navigate({ search: (rest) => ({ ...rest, ...part }) });
  return (
    <>
      <FilterBar view={view} chosen={filters} onChange={changeFilters} hasLanes={false} hasSort={false} />
      <FlowPage view={view} search={route.useSearch()} onChange={change} onOpenCard={openCard} />
    </>
  );
}
