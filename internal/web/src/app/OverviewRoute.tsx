import { getRouteApi } from "@tanstack/react-router";
import type { ViewSettings } from "@/api/types";
import { BoardsFilter, PeopleFilter } from "@/features/filters/FiltersAcrossBoards";
import { OverviewPanels } from "@/features/flow/overview/OverviewPanels";
import { useOverview } from "@/features/flow/overview/overview";
import { PageHeader } from "@/ui/layout/Page";
import { Loaded } from "@/ui/layout/states";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";
import { parseAllCardsSearch } from "./board-search";
import { CardInPlace } from "./CardInPlace";
import "@/features/filters/filters.css";

const route = getRouteApi("/signed-in/overview");

export function OverviewRoute() {
  const [{ board, team, assignee, card }, navigate] = [route.useSearch(), route.useNavigate()];
  const query = useOverview({ board, team, assignee });
  const showCard = useOverlayParam("card");
  const change = (part: ViewSettings) =>
    void navigate({ replace: true, search: (rest) => parseAllCardsSearch({ ...rest, ...part }) });
  const closeCard = () => {
    showCard();
    void query.refetch();
  };

  return (
    <>
      <PageHeader title="Overview" />
      <search className="filter-bar" aria-label="Filters">
        <BoardsFilter chosen={{ board, team }} onChange={change} />
        <PeopleFilter
          values={assignee}
          known={new Map(query.data?.people.map((person) => [person.id, person]))}
          onChange={(assignee) => change({ assignee })}
        />
      </search>
      <div className="flow-page">
        <Loaded query={query}>
          {(overview) => <OverviewPanels overview={overview} busy={query.isPlaceholderData} onOpenCard={showCard} />}
        </Loaded>
      </div>
      {card && <CardInPlace name={card} onClose={closeCard} />}
    </>
  );
}
