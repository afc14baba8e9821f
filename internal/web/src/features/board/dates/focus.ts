import { create } from "zustand";
import type { Card } from "@/api/types";
import { overlays } from "@/ui/keyboard/commands";
import { focusIsLost } from "@/ui/overlays/use-return-focus";

interface Focus {
  /** The card that has the focus, or had it last. Its row stays drawn. */
  cardId?: number;
  /** The card whose dates we changed last. It stays in sight, however crowded its new place is. */
  moved?: Card;
}

export const useFocus = create<Focus>(() => ({}));

/** Marks what the arrow keys stop at. On a card, its value is the card's id. */
export const stops = "[data-stop]";

export const focusedStop = () => document.activeElement?.closest<HTMLElement>(stops) ?? undefined;

const stopOf = (cardId: number | undefined) => document.querySelector<HTMLElement>(`[data-stop="${cardId}"]`);

export function reveal(stop: HTMLElement | null | undefined) {
  stop?.focus({ preventScroll: true });
  stop?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** Takes the focus to where a card is about to be drawn. */
export function follow(card: Card) {
  useFocus.setState({ cardId: card.id, moved: card });
  requestAnimationFrame(() => reveal(stopOf(card.id)));
}

/** A card that changes its day is a new element, so this gives it back the focus. Returns the function that stops. */
export function keepFocusIn(frame: HTMLElement | null) {
  if (!frame) return;
  const stopped = new AbortController();
  let held = false;

  function onFocusIn({ target }: FocusEvent) {
    const cardId = Number((target as HTMLElement).dataset.stop);
    held = cardId > 0;
    if (held) useFocus.setState({ cardId });
  }

  function onFocusOut({ target }: FocusEvent) {
    queueMicrotask(() => {
      if ((target as Node).isConnected && !focusedStop()) held = false;
    });
  }

  frame.addEventListener("focusin", onFocusIn, { signal: stopped.signal });
  frame.addEventListener("focusout", onFocusOut, { signal: stopped.signal });
  const redraws = new MutationObserver(() => {
    if (!held || !focusIsLost() || document.querySelector(overlays)) return;
    stopOf(useFocus.getState().cardId)?.focus({ preventScroll: true });
  });
  redraws.observe(frame, { childList: true, subtree: true });

  return () => {
    stopped.abort();
    redraws.disconnect();
    useFocus.setState({}, true);
  };
}
