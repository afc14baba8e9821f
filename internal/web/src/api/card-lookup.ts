import { queryOptions, useQueries, useQuery } from "@tanstack/react-query";
import { api } from "./client";
import { onFrame } from "./live/connection";
import { onDigest } from "./live/digests";
import { paced } from "./live/paced";
import { loadedViews, mostCardsPerRequest } from "./live/views";
import { unwrap } from "./problem";
import { keys, queryClient, refresh } from "./query-client";
import type { ChangedFrame } from "./socket/frames";
import type { Board, Card, Column, LocatedCard } from "./types";

/** Null for a card that is gone, or that the reader cannot see. */
type Located = LocatedCard | null;

/** Under everyCard, so that a reload refreshes them, and beside keys.card, so that a mere change does not. */
const everyLocated = [...keys.everyCard, "located"];
const locatedKey = (id: number) => [...everyLocated, id];

const locatedCardQuery = (id: number) =>
  queryOptions({
    queryKey: locatedKey(id),
    queryFn: async () => newer(await readInBatch(id), queryClient.getQueryData<Located>(locatedKey(id))),
    staleTime: Number.POSITIVE_INFINITY,
  });

/** A card on any board, by id: undefined while it loads, and null if the reader cannot see it. */
export function useLocatedCard(id: number | null): Located | undefined {
  return useQueries({ queries: (id === null ? [] : [id]).map(locatedCardQuery) })[0]?.data;
}

/** The card that a text names, by a board's id and a key or an id, as in 3:WEB-12. That board's cards come first. */
export function useMentionedCard(name: string): Located | undefined {
  const [boardId, key = ""] = name.split(":");
  const isId = /^\d+$/.test(key);
  // Under keys.mine, since the reader may join the card's board.
  const { data: id = null } = useQuery({
    queryKey: [...keys.mine, "key", name],
    queryFn: () => idOfKey(Number(boardId), key),
    enabled: !isId,
  });
  return useLocatedCard(isId ? Number(key) : id);
}

/** Several cards by id. One that the reader cannot see is absent from the map. */
export function useLocatedCards(ids: readonly number[]): { cards: Map<number, LocatedCard>; isPending: boolean } {
  const { found, isPending } = useQueries({
    queries: [...new Set(ids)].map(locatedCardQuery),
    combine: (reads) => ({
      found: reads.flatMap(({ data }) => data ?? []),
      isPending: reads.some((read) => read.isPending),
    }),
  });
  return { cards: new Map(found.map((card) => [card.id, card])), isPending };
}

/** Searches all the reader's boards. */
export async function searchCards(q: string, signal: AbortSignal): Promise<LocatedCard[]> {
  return (await unwrap(api.GET("/api/v1/search", { params: { query: { q } }, signal }))).cards;
}

/** A card in one of the board's open columns, as the server would locate it. */
export const locate = (card: Card, board: Board, column: Column): LocatedCard => ({
  ...card,
  board_name: board.name,
  board_today: board.today,
  column_name: column.name,
  column_kind: column.kind,
  column_archived: false,
});

const readInBatch = batched(async (ids: number[]) => {
  const { cards } = await unwrap(api.GET("/api/v1/cards", { params: { query: { ids } } }));
  return new Map(cards.map((card) => [card.id, card]));
});

const keyReaders = new Map<number, (key: string) => Promise<number | null>>();

function idOfKey(board_id: number, key: string) {
  const read =
    keyReaders.get(board_id) ??
    batched(async (keys: string[]) => {
      const { card_ids } = await unwrap(api.GET("/api/v1/keys", { params: { query: { keys, board_id } } }));
      return new Map(Object.entries(card_ids));
    });
  keyReaders.set(board_id, read);
  return read(key);
}

/** What is asked for in one turn of the event loop shares a request. Null answers what the server left out. */
function batched<Name, Found>(read: (names: Name[]) => Promise<Map<Name, Found>>) {
  let batch: { names: Set<Name>; found: Promise<Map<Name, Found>> } | undefined;
  return async (name: Name): Promise<Found | null> => {
    if (!batch || batch.names.size === mostCardsPerRequest) {
      const names = new Set<Name>();
      const found = new Promise((gathered) => setTimeout(gathered)).then(() => {
        if (batch?.names === names) batch = undefined;
        return read([...names]);
      });
      batch = { names, found };
    }
    batch.names.add(name);
    return (await batch.found).get(name) ?? null;
  };
}

function newer(next: Located, held: Located | undefined): Located {
  return next && held?.board_id === next.board_id && held.rev > next.rev ? held : next;
}

const watchedBoard = (id: number) => loadedViews(id).find((view) => !view.arrangement)?.board;

/** A frame carries its cards, so only one that has left the board costs a request. */
function applyFrame({ board_id, card_ids, cards }: ChangedFrame) {
  for (const id of card_ids.filter((id) => queryClient.getQueryState(locatedKey(id)))) {
    const board = watchedBoard(board_id);
    const card = cards?.find((card) => card.id === id);
    const column = board?.columns.find(({ id }) => id === card?.column_id);
    if (board && card && column) {
      queryClient.setQueryData<Located>(locatedKey(id), (held) => newer(locate(card, board, column), held));
    } else void refresh(locatedKey(id));
  }
}

const changedIds = new Set<number>();

// One read for all of them, so that they share a request.
const reads = paced(() => {
  const ids = new Set<unknown>(changedIds);
  changedIds.clear();
  return refresh(everyLocated, ({ queryKey }) => ids.has(queryKey.at(-1)));
});

async function refreshWhere(changed: (id: number, card: Located | undefined) => boolean) {
  // Until a card is read, there is no telling which board it is on.
  const reading = queryClient.getQueryCache().findAll({ queryKey: everyLocated, fetchStatus: "fetching" });
  await Promise.allSettled(reading.map((query) => query.fetch()));
  for (const [key, card] of queryClient.getQueriesData<Located>({ queryKey: everyLocated })) {
    const id = key.at(-1) as number;
    if (changed(id, card)) changedIds.add(id);
  }
  if (changedIds.size > 0) reads.request();
}

onDigest(({ hasCard }) =>
  refreshWhere((id, card) => !(card && watchedBoard(card.board_id)) && hasCard(card ?? { id })),
);

onFrame((frame) => {
  if (frame.type === "changed") applyFrame(frame);
  // Digests are ignored for the open board, and the next may tell of a change from before it was opened.
  if (frame.type === "subscribed")
    void refreshWhere((_, card) => card?.board_id === frame.board_id && card.rev < frame.rev);
});
