import { getRouteApi } from "@tanstack/react-router";
import { ReplayPage } from "@/features/flow/replay/ReplayPage";
import type { ReplaySearch } from "@/features/flow/search";
import { useOpenBoard } from "./board-context";

const route = getRouteApi("/signed-in/boards/$boardId/replay");

export function ReplayRoute() {
  const { board, openCard } = useOpenBoard();
  const navigate = route.useNavigate();
  const change = (part: ReplaySearch) => navigate({ replace: true, search: (rest) => ({ ...rest, ...part }) });
  return <ReplayPage board={board} search={route.useSearch()} onChange={change} onOpenCard={openCard} />;
}
