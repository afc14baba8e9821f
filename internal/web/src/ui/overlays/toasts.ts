import { create } from "zustand";

export interface Toast {
  title: string;
  detail?: string;
  /** A danger toast stays until it is dismissed; the others leave on their own. */
  tone?: "danger";
  action?: { label: string; run(): void };
}

const mostShown = 4;
let lastId = 0;

export const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));

/** Shows a toast, and returns its id. */
export function toast(message: Toast): number {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts, { ...message, id }].slice(-mostShown) }));
  return id;
}

export function dismissToast(id: number) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

/** Leaves a toast standing, without its button. */
export function withdrawAction(id: number) {
  useToasts.setState(({ toasts }) => ({
    toasts: toasts.map((shown) => (shown.id === id ? { ...shown, action: undefined } : shown)),
  }));
}

/** Runs a write that has no form of its own. If it fails, a toast titled `failure` gives the reason and Retry. */
export function attempt(failure: string, write: () => Promise<unknown>): void {
  write().catch((error: Error) => {
    const action = { label: "Retry", run: () => attempt(failure, write) };
    toast({ tone: "danger", title: failure, detail: error.message, action });
  });
}
