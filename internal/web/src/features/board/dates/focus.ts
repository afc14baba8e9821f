import { create } from "zustand";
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
export const stops = "[data-stop]";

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

/** A card that changes its day is a new element, so this gives it back the focus. Returns the function that stops. */
export function keepFocusIn(frame: HTMLElement | null) {
  if (!frame) return;
  const stopped = new AbortController();

  function onFocusIn({ target }: FocusEvent) {
    if (!(target instanceof HTMLElement) || !target.closest("#root")) return;
    const cardId = Number(target.dataset.stop);
    useFocus.setState(cardId > 0 ? { cardId, held: true } : { held: false });
  }

  /** If the focus left an element that is still in the page, the user clicked on the background. */
  function onFocusOut({ target, relatedTarget }: FocusEvent) {
    queueMicrotask(() => {
      if (!relatedTarget && (target as Node).isConnected && isFree()) useFocus.setState({ held: false });
    });
  }

  addEventListener("focusin", onFocusIn, { signal: stopped.signal });
  frame.addEventListener("focusout", onFocusOut, { signal: stopped.signal });
  const redraws = new MutationObserver(() => {
    const { held, cardId } = useFocus.getState();
    if (held && isFree()) stopOf(cardId)?.focus({ preventScroll: true });
  });
  redraws.observe(frame, { childList: true, subtree: true });
  // Dialogs and menus are the body's children.
  redraws.observe(document.body, { childList: true });

  return () => {
    stopped.abort();
    redraws.disconnect();
    useFocus.setState({}, true);
  };
}
