import { useQuery } from "@tanstack/react-query";
import { getRouteApi } from "@tanstack/react-router";
import { rememberKey } from "@/api/card-keys";
import { matching } from "@/api/filter";
import { savedViewsQuery } from "@/api/saved-views";
import type { ViewSettings } from "@/api/types";
import { AllCardsList } from "@/features/all-cards/AllCardsList";
import { useAllCards } from "@/features/all-cards/use-all-cards";
import { AllCardsFilters } from "@/features/filters/AllCardsFilters";
import { ViewMenu } from "@/features/saved-views/ViewMenu";
import { PageHeader } from "@/ui/layout/Page";
import { useOverlayParam } from "@/ui/overlays/use-overlay-param";
import { type AllCardsSearch, parseAllCardsSearch } from "./board-search";
import { CardInPlace } from "./CardInPlace";

const route = getRouteApi("/signed-in/all-cards");

/** Leaves out what only a board takes, so that a mangled link still opens. */
function settingsOf(search: AllCardsSearch): ViewSettings {
  const { board, team, q, assignee, due, start, priority, blocked, state, label_name, not, sort } = search;
  return {
    ...{ board, team, assignee, due, start, priority, blocked, state, label_name, not },
    q: q?.trim() || undefined,
    sort: matching(/^-?(due|priority|created|updated|title)$/, sort),
  };
}

export function AllCardsRoute() {
  const [search, navigate] = [route.useSearch(), route.useNavigate()];
  const settings = settingsOf(search);
  const list = useAllCards(settings);
  const view = useQuery(savedViewsQuery()).data?.find(({ id }) => id === search.view);
  const showCard = useOverlayParam<string>("card");
  const change = (part: ViewSettings) =>
    void navigate({ replace: true, search: (rest) => parseAllCardsSearch({ ...rest, ...part }) });

  return (
    <>
      <PageHeader title={view?.name ?? "All cards"}>
        <ViewMenu openId={search.view} current={settings} />
      </PageHeader>
      <AllCardsFilters chosen={settings} people={list.people} onChange={change} />
      <AllCardsList key={JSON.stringify(settings)} list={list} onOpen={(card) => showCard(rememberKey(card))} />
      {search.card && <CardInPlace name={search.card} onClose={() => showCard()} />}
    </>
  );
}
