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

export interface DraftStore<Draft> {
  read(): Draft | null;
  update: UpdateDraft<Draft>;
}

/**
 * Unsaved input, kept in the browser for this user until it is set to null. It outlives the component,
 * so a save that ends after its dialog has closed still settles the right draft.
 */
export function useDraft<Draft>(name: string): [Draft | null, UpdateDraft<Draft>] {
  const key = useKey(name);
  const stored = useSyncExternalStore(subscribe, () => load(key));
  const draft = useMemo(() => parse<Draft>(stored), [stored]);
  return [draft, useDraftStore<Draft>(name).update];
}

/** The same draft, for code that must see it as it is at that moment. */
export function useDraftStore<Draft>(name: string): DraftStore<Draft> {
  const key = useKey(name);
  return useMemo(() => {
    const read = () => parse<Draft>(load(key));
    return { read, update: (update) => store(key, update(read())) };
  }, [key]);
}

/** Every draft whose name starts with `prefix`. */
export function useDrafts<Draft>(prefix: string): { name: string; draft: Draft }[] {
  const start = useKey(prefix);
  const stored = useSyncExternalStore(subscribe, () => {
    return JSON.stringify(
      keysFrom(start).map((key) => ({ name: prefix + key.slice(start.length), draft: parse(load(key)) })),
    );
  });
  return useMemo(() => JSON.parse(stored), [stored]);
}

/** Makes one change to every text in every draft. */
export function rewriteDrafts(rewrite: (text: string) => string) {
  for (const key of keysFrom(keyPrefix)) {
    const stored = load(key) ?? "null";
    const draft: unknown = JSON.parse(stored, (_, value) => (typeof value === "string" ? rewrite(value) : value));
    if (JSON.stringify(draft) !== stored) store(key, draft);
  }
}

const keyPrefix = "laneway.draft.";

const useKey = (name: string) => `${keyPrefix}${useUser().id}.${name}`;

const keysFrom = (start: string) =>
  [...new Set([...Object.keys(localStorage), ...overflow.keys()])].filter((key) => key.startsWith(start)).sort();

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
