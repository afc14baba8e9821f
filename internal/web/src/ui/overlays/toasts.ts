import { create } from "zustand";

export interface Toast {
  title: string;
  detail?: string;
  /** A danger toast waits for the person to be at the page, and then stays longer. */
  tone?: "danger";
  /** It tells of something that is still going on, so it stays until it is dismissed. */
  ongoing?: boolean;
  action?: { label: string; run(): void };
  otherAction?: Toast["action"];
}

const mostShown = 4;
let lastId = 0;

export const useToasts = create<{ toasts: (Toast & { id: number })[] }>(() => ({ toasts: [] }));

/** Shows a toast, and returns its id. */
export function toast(message: Toast): number {
  const id = ++lastId;
  const repeats = ({ tone, title, detail, action }: Toast) =>
    tone === "danger" && !action && title === message.title && detail === message.detail;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => !repeats(shown)), { ...message, id }].slice(-mostShown),
  }));
  return id;
}

export function reviseToast(id: number, change: Partial<Toast>) {
  useToasts.setState(({ toasts }) => ({
    toasts: toasts.map((shown) => (shown.id === id ? { ...shown, ...change } : shown)),
  }));
}

export function dismissToast(id: number) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown.id !== id) }));
}

export function dismissTitled(title: string) {
  for (const shown of useToasts.getState().toasts) if (shown.title === title) dismissToast(shown.id);
}

/** A write whose outcome could not be found out must not be said to have failed. */
export const failureTitle = (failure: string, error: Error) =>
  error.name === "UnknownOutcome" ? "Not confirmed" : failure;

/** Whether an error says that the same request may succeed later, as the API's do. */
export const canRetry = (error: Error) => "retryable" in error && error.retryable === true;

/**
 * Runs a write that has no form of its own. If it fails, a toast titled `failure` gives the reason, and Retry where
 * that can help. If it succeeds, earlier toasts with that title are no longer true, and leave.
 */
export function attempt(failure: string, write: () => Promise<unknown>): void {
  const outdated = useToasts.getState().toasts.filter(({ title }) => title === failure);
  write().then(
    () => {
      for (const { id } of outdated) dismissToast(id);
    },
    (error: Error) => {
      const action = canRetry(error) ? { label: "Retry", run: () => attempt(failure, write) } : undefined;
      toast({ tone: "danger", title: failureTitle(failure, error), detail: error.message, action });
    },
  );
}
