import { notifyManager, QueryClient } from "@tanstack/react-query";
import { isRefusal } from "./problem";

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
  /** Refreshed when the board reloads. */
  board: (id: number) => ["board", id],
  views: (boardId: number) => ["board", boardId, "view"],
  /** Refreshed whenever any card of the board changes. */
  cardsOf: (boardId: number) => ["board", boardId, "cards"],
  /** Refreshed when that card changes. */
  card: (id: number) => ["card", id],
  everyCard: ["card"],
} as const;

export function refresh(queryKey: readonly unknown[]): Promise<void> {
  return queryClient.invalidateQueries({ queryKey });
}
