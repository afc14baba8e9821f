import { useMemo, useSyncExternalStore } from "react";
import { useUser } from "./session";

const listeners = new Set<() => void>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

type Update<Draft> = (current: Draft | null) => Draft | null;

/**
 * Unsaved input, kept in the browser for this user until it is set to null. It outlives the component,
 * so a save that ends after its dialog has closed still settles the right draft.
 */
export function useDraft<Draft>(name: string): [Draft | null, (update: Update<Draft>) => void] {
  const key = `laneway.draft.${useUser().id}.${name}`;
  const stored = useSyncExternalStore(subscribe, () => localStorage.getItem(key));
  const draft = useMemo(() => parse<Draft>(stored), [stored]);

  function change(update: Update<Draft>) {
    const next = update(parse(localStorage.getItem(key)));
    if (next === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(next));
    for (const listener of listeners) listener();
  }
  return [draft, change];
}

function parse<Draft>(stored: string | null): Draft | null {
  return stored === null ? null : JSON.parse(stored);
}
