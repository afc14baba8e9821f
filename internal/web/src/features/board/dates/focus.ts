import { create } from "zustand";
import { usePendingEdits } from "@/api/live/edits";
import type { Card } from "@/api/types";
import { overlays } from "@/ui/keyboard/commands";
import { focusIsLost } from "@/ui/overlays/use-return-focus";

interface Focus {
  /** The card that has the focus, or had it last. Its row stays drawn. */
  cardId?: number;
  /** The focus is on that card, or in a dialog or menu that was reached from it. */
  held?: boolean;
  /** The card whose dates we changed last. It stays in sight, however crowded its new place is. */
  moved?: Card;
}

export const useFocus = create<Focus>(() => ({}));

/** Marks what the arrow keys stop at. On a card, its value is the card's id. */
const stops = "[data-stop]";

export const stopsIn = (element: Element | null | undefined) => [
  ...(element?.querySelectorAll<HTMLElement>(stops) ?? []),
];

/** Where the keyboard starts. */
export const entryStop = () => document.querySelector<HTMLElement>(`${stops}[tabindex="0"]`);

export const focusedStop = () => document.activeElement?.closest<HTMLElement>(stops) ?? undefined;

export const stopOf = (cardId: number | undefined) => document.querySelector<HTMLElement>(`[data-stop="${cardId}"]`);

export function reveal(stop: HTMLElement | null | undefined) {
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Takes the focus to where a card is about to be drawn. */
export function follow(card: Card) {
  useFocus.setState({ cardId: card.id, moved: card });
  requestAnimationFrame(() => reveal(stopOf(card.id)));
}

const isFree = () => focusIsLost() && !document.querySelector(overlays);

function awaitsMovedCard() {
  const { held, cardId, moved } = useFocus.getState();
  return held && cardId === moved?.id && !stopOf(cardId);
}

/** Remembers a stop's place, and returns what finds the stop that is nearest to it later. */
function placeOf(stop: HTMLElement) {
  const list = stop.closest("[data-stops]");
  const index = stopsIn(list).indexOf(stop);
  return () =>
    (list?.isConnected &&
      stopsIn(list)
        .slice(0, index + 1)
        .at(-1)) ||
    entryStop();
}

/**
 * A card that changes its day is a new element, so this gives it back the focus. If it has left for good,
 * what took its place gets it. Returns the function that stops.
 */
export function keepFocusIn(frame: HTMLElement | null) {
  if (!frame) return;
  const stopped = new AbortController();
  let successor = entryStop;
  /** What has the focus in place of the card that we moved, until that is drawn again. */
  let standIn: HTMLElement | null = null;

  function onFocusIn({ target }: FocusEvent) {
    if (!(target instanceof HTMLElement) || !target.closest("#root")) return;
    const cardId = Number(target.dataset.stop);
    standIn = target.matches(stops) && awaitsMovedCard() ? target : null;
    if (cardId > 0) successor = placeOf(target);
    useFocus.setState(cardId > 0 ? { cardId, held: true } : { held: false });
  }

  /** If the focus left an element that is still in the page, the user clicked on the background. */
  function onFocusOut({ target, relatedTarget }: FocusEvent) {
    queueMicrotask(() => {
      if (!relatedTarget && (target as Node).isConnected && isFree()) useFocus.setState({ held: false });
    });
  }

  function restore() {
    const { held, cardId, moved } = useFocus.getState();
    if (standIn === document.activeElement) reveal(stopOf(moved?.id));
    if (!held || !isFree()) return;
    // The card may be on its way to days that are still loading.
    const mayReturn = usePendingEdits.getState().edits.length > 0 || frame?.querySelector('[aria-busy="true"]');
    const stop = stopOf(cardId) ?? (mayReturn ? null : successor());
    stop?.focus({ preventScroll: true });
  }

  addEventListener("focusin", onFocusIn, { signal: stopped.signal });
  frame.addEventListener("focusout", onFocusOut, { signal: stopped.signal });
  const unsubscribe = usePendingEdits.subscribe(() => requestAnimationFrame(restore));
  const redraws = new MutationObserver(restore);
  redraws.observe(frame, { childList: true, subtree: true, attributeFilter: ["aria-busy"] });
  // Dialogs and menus are the body's children.
  redraws.observe(document.body, { childList: true });

  return () => {
    stopped.abort();
    unsubscribe();
    redraws.disconnect();
    useFocus.setState({}, true);
  };
}
