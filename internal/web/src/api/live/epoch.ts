import { outdated, type View } from "@/api/cache/view";
import { keys, queryClient, refresh } from "@/api/query-client";

const seen = new Set<string>();
const listeners = new Set<() => void>();

/** Calls the listener on each new epoch, before anything is read again, until the returned function is called. */
export function onNewEpoch(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/**
 * Takes note of the epoch that a reply or a frame names. A new one, as after a failover, means that what we hold may
 * never have happened, and that its revisions say nothing. It all stays on screen until it has been read again.
 */
export function noteEpoch(epoch: string | null | undefined) {
  // A slow reply can name an earlier epoch than the last.
  if (!epoch || seen.has(epoch)) return;
  seen.add(epoch);
  if (seen.size === 1) return;

  for (const listener of listeners) listener();
  queryClient.setQueriesData<View>(
    { predicate: ({ queryKey }) => isViewKey(queryKey) },
    (view) => view && { ...view, rev: outdated, snapshotRev: outdated },
  );
  // Of two copies of a card the higher revision wins, and these must lose.
  queryClient.setQueriesData<object | null>({ queryKey: keys.everyCard }, (card) =>
    card && "rev" in card ? { ...card, rev: 0 } : undefined,
  );
  void refresh([]);
}

const isViewKey = (key: readonly unknown[]) => keys.views(key[1] as number).every((part, i) => part === key[i]);
