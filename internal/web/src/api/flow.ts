import { keepPreviousData, queryOptions, useQuery } from "@tanstack/react-query";
import type { ShownView } from "./cache/pending";
import { sumOf } from "./cache/view";
import { api, byId } from "./client";
import { unwrap } from "./problem";
import { keys } from "./query-client";
import type { components } from "./schema.gen";
import type { Card, Filters } from "./types";

export type Flow = components["schemas"]["Flow"];
export type Forecast = components["schemas"]["Forecast"];
export type FlowFigures = components["schemas"]["FlowFigures"];
export type FlowFilter = Filters & { from: string; to?: string };

const minute = 60_000;

/** The charts' figures, with the filter that they were read through. */
export type FilteredFlow = Flow & { filter: FlowFilter };

/** A large board tends to be a busy one, which costs more to read. So the larger it is, the longer a change waits to be shown. */
function pauseBeforeReading(flow: Flow | undefined, { totals, counts }: ShownView): number {
  if (!flow || flow.rev >= counts.rev) return 15 * minute;
  return Math.max(2_000, sumOf(totals));
}

export const flowQuery = (view: ShownView, filter: FlowFilter, compare?: boolean) =>
  queryOptions({
    queryKey: [...keys.board(view.board.id), "flow", filter, compare],
    async queryFn({ signal }): Promise<FilteredFlow> {
      const params = { path: { id: view.board.id }, query: { ...filter, compare } };
      return { ...(await unwrap(api.GET("/api/v1/boards/{id}/flow", { params, signal }))), filter };
    },
    placeholderData: keepPreviousData,
    refetchInterval: ({ state }) => pauseBeforeReading(state.data, view),
  });

/** A forecast is read again only when the question changes, or the throughput that it draws from. */
export const forecastQuery = (id: number, flow: FilteredFlow, question: { cards: number } | { by: string }) =>
  queryOptions({
    queryKey: ["forecast", id, flow.filter, flow.throughput, question],
    queryFn({ signal }) {
      const params = { path: { id }, query: { ...flow.filter, ...question } };
      return unwrap(api.GET("/api/v1/boards/{id}/forecast", { params, signal }));
    },
    placeholderData: keepPreviousData,
  });

export const cardForecastQuery = (id: number) =>
  queryOptions({
    queryKey: [...keys.card(id), "forecast"],
    queryFn: () => unwrap(api.GET("/api/v1/cards/{id}/forecast", byId(id))),
  });

const oldCardsQuery = (id: number) =>
  queryOptions({
    queryKey: ["old-cards", id],
    async queryFn() {
      const { p85_days, cards, column_ids } = await unwrap(api.GET("/api/v1/boards/{id}/old-cards", byId(id)));
      const ages = new Map(cards.map((card) => [card.card_id, card.age_days]));
      return { usualDays: p85_days ?? 0, ages, columnIds: column_ids };
    },
    staleTime: minute,
  });

/** Loads the data that useOldAge reads. Call it once, from a page that already has its cards. */
export function useOldCards(boardId: number) {
  useQuery({ ...oldCardsQuery(boardId), refetchInterval: 15 * minute, notifyOnChangeProps: [] });
}

/** A card's age, if that is unusual for its board. It never makes a request. */
export function useOldAge(card: Card) {
  const { data } = useQuery({ ...oldCardsQuery(card.board_id), enabled: false });
  const days = data?.columnIds.includes(card.column_id) && data.ages.get(card.id);
  return data && days ? { days, usualDays: data.usualDays } : undefined;
}
