import { notifyManager, type Query, QueryClient } from "@tanstack/react-query";
import { isRefusal } from "./problem";
import type { DocumentKind } from "./types";

// The default timer would let a frame be painted between a write's reply and its card.
notifyManager.setScheduler(queueMicrotask);

// With networkMode "always", a request made offline fails where people can see it, rather than waiting unseen.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: "always",
      refetchOnWindowFocus: false,
      retry: (failures, error) => failures < 2 && !isRefusal(error),
    },
    mutations: { networkMode: "always" },
  },
});

/** Each key is a prefix: what is cached beneath it is refreshed with it. */
export const keys = {
  /** What spans the user's boards. Refreshed on `user_changed`. */
  mine: ["mine"],
  /** Also refreshed when `user_changed` is only about cards. */
  myCards: ["mine", "cards"],
  /** Also refreshed when `user_changed` is only about the inbox. */
  inbox: ["mine", "inbox"],
  watching: ["mine", "watching"],
  /** Also refreshed when any team changes. */
  teams: ["mine", "teams"],
  /** Refreshed when the board reloads. */
  board: (id: number) => ["board", id],
  views: (boardId: number) => ["board", boardId, "view"],
  /** Refreshed whenever any card of the board changes. */
  cardsOf: (boardId: number) => ["board", boardId, "cards"],
  /** Refreshed when any note, or any canvas, of the board changes. */
  documents: (boardId: number, kind: DocumentKind) => ["board", boardId, kind, "list"],
  document: (boardId: number, kind: DocumentKind, id: number) => ["board", boardId, kind, id],
  /** Refreshed when that card changes. */
  card: (id: number) => ["card", id],
  everyCard: ["card"],
} as const;

/**
 * Reads again what is cached beneath a key. The library restarts a read that is under way unless it is the
 * query's first, whose answer may predate the change. So a first read is followed by another.
 */
export async function refresh(queryKey: readonly unknown[], predicate?: (query: Query) => boolean): Promise<void> {
  const followUps = queryClient
    .getQueryCache()
    .findAll({ queryKey, predicate, fetchStatus: "fetching" })
    .filter(({ state }) => state.data === undefined)
    .map(async (query) => {
      await Promise.allSettled([query.fetch()]); // joins the read
      await queryClient.invalidateQueries({ queryKey: query.queryKey, exact: true });
    });
  await Promise.all([queryClient.invalidateQueries({ queryKey, predicate }), ...followUps]);
}
