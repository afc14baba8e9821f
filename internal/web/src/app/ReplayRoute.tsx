import { getRouteApi } from "@tanstack/react-router";
import { FilterBar } from "@/features/filters/FilterBar";
import { ReplayPage } from "@/features/flow/replay/ReplayPage";
import type { ReplaySearch } from "@/features/flow/search";
import { useOpenBoard } from "./board-context";
import { useBoardSearch } from "./use-board-search";

const route = getRouteApi("/signed-in/boards/$boardId/replay");

export function ReplayRoute() {
  const { view, openCard } = useOpenBoard();
  const navigate = route.useNavigate();
  const [filters, changeFilters] = useBoardSearch();
  const change = (part: ReplaySearch) => navigate({ replace: true, search: (rest) => ({ ...rest, ...part }) });
  return (
    <>
      <FilterBar view={view} chosen={filters} onChange={changeFilters} hasLanes={false} hasSort={false} />
      <ReplayPage view={view} search={route.useSearch()} onChange={change} onOpenCard={openCard} />
    </>
  );
}
