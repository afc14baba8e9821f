import { useMemo, useSyncExternalStore } from "react";
import { useUser } from "./session";

const listeners = new Set<() => void>();

/** Drafts that the browser had no room for. They last until the page is closed. */
const overflow = new Map<string, string>();

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function announce() {
  for (const listener of listeners) listener();
}

addEventListener("storage", announce);
addEventListener("beforeunload", (event) => overflow.size > 0 && event.preventDefault());

export type UpdateDraft<Draft> = (update: (current: Draft | null) => Draft | null) => void;

/**
 * Unsaved input, kept in the browser for this user until it is set to null. It outlives the component,
 * so a save that ends after its dialog has closed still settles the right draft.
 */
export function useDraft<Draft>(name: string): [Draft | null, UpdateDraft<Draft>] {
  const key = `laneway.draft.${useUser().id}.${name}`;
  const stored = useSyncExternalStore(subscribe, () => load(key));
  const draft = useMemo(() => parse<Draft>(stored), [stored]);
  return [draft, (update) => store(key, update(parse(load(key))))];
}

const load = (key: string) => overflow.get(key) ?? localStorage.getItem(key);

function store(key: string, draft: unknown) {
  overflow.delete(key);
  try {
    if (draft === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(draft));
  } catch {
    overflow.set(key, JSON.stringify(draft));
  }
  announce();
}

function parse<Draft>(stored: string | null): Draft | null {
  return stored === null ? null : JSON.parse(stored);
}
