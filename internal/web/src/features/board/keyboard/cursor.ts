import { flushSync } from "react-dom";
import { create } from "zustand";
import { laneName, lanesOfCard, parseLane } from "@/api/cache/lanes";
import type { Board, Card } from "@/api/types";
import { type DrawnList, drawnLists, indexIn, listAround, useDrawnLists } from "@/features/board/cards/drawn-lists";
import { overlays } from "@/ui/keyboard/commands";
import { focusIsLost } from "@/ui/overlays/use-return-focus";

interface Cursor {
  /** Its row stays drawn however far it is scrolled away, and is its list's stop for Tab. */
  cardId?: number;
  /** Where it was last seen, for when the card is gone. */
  cell?: HTMLElement;
  lane?: string;
  index: number;
  /** The focus is here, or in a dialog, menu or toast that was reached from here. */
  held: boolean;
  /** The card is on its way to another lane, which may have to load first. No neighbour takes its place meanwhile. */
  transit?: { card: Card; from: string; to: string };
}

export const useCursor = create<Cursor>(() => ({ index: 0, held: false }));

/** The card in focus in a layout that draws no lists, such as the calendar. */
export interface LoneCard {
  card: Card;
  element: HTMLElement;
  /** Hands the focus to a neighbour. */
  leave(): void;
}

export const useLoneCard = create<{ find?(): LoneCard | undefined }>(() => ({}));

export const loneCard = () => useLoneCard.getState().find?.();

export interface Place {
  list: DrawnList;
  index: number;
}

/** Where the cursor's card is now or, if it is gone, what has taken its place. */
export function cursorPlace(): Place | undefined {
  const { cardId, cell, lane, index } = useCursor.getState();
  const lists = drawnLists();
  const showing = lists.filter((list) => indexIn(list, cardId) >= 0);
  const found = showing.find((list) => list.lane === lane) ?? showing[0];
  if (found) return { list: found, index: indexIn(found, cardId) };
  const list = lists.find((other) => other.cell === cell);
  return list && { list, index: Math.max(0, Math.min(index, list.cards.length - 1)) };
}

/** The place of the focus, if it is among the cards. */
export function focusedPlace(): Place | undefined {
  const { held, transit } = useCursor.getState();
  const place = held ? cursorPlace() : undefined;
  return transit && cardAt(place)?.id !== transit.card.id ? undefined : place;
}

/** The card that has the focus, even between two lanes. */
export function focusedCard(): Card | undefined {
  const { held, transit } = useCursor.getState();
  return held && transit ? transit.card : (cardAt(focusedPlace()) ?? loneCard()?.card);
}

/**
 * Makes the focus follow the focused card to another lane, if a change takes it there. `card` is its state after the
 * change.
 */
export function followToLane(card: Card, board: Board) {
  const { lane: from } = useCursor.getState();
  if (!from) return;
  const { kind, id } = parseLane(from);
  const lanes = lanesOfCard(card, kind, board);
  useCursor.setState({
    transit: lanes.includes(id) ? undefined : { card, from, to: laneName(kind, lanes[0] ?? null) },
  });
}

export const stopFollowing = () => useCursor.setState({ transit: undefined });

export const cardAt = (place: Place | undefined) => place?.list.cards[place.index];

export const rowAt = ({ list, index }: Place) =>
  list.cell.querySelector<HTMLElement>(`[data-card-id="${list.cards[index]?.id}"] > :is(.card, [data-cursor])`);

/** Renders the card's row, scrolls to it and focuses it. */
export function focusPlace(place: Place, { scroll = true } = {}) {
  flushSync(() => pointAt(place));
  const element = rowAt(place) ?? place.list.cell;
  if (scroll && element !== place.list.cell) place.list.scrollToIndex(place.index);
  if (scroll) element.scrollIntoView({ block: "nearest", inline: "nearest" });
  element.focus({ preventScroll: true });
}

function pointAt({ list: { cards, cell, lane }, index }: Place) {
  const cardId = cards[index]?.id;
  useCursor.setState(({ transit }) => {
    const underWay = transit?.card.id === cardId && transit?.from === lane;
    return { cardId, cell, lane, index, held: true, transit: underWay ? transit : undefined };
  });
}

/**
 * Follows the focus, and puts it back when it is lost: a card that changes column is a new element, and a dialog
 * may outlive the card that opened it. Returns the function that stops.
 */
export function keepFocus(): () => void {
  const stopped = new AbortController();
  const free = () => focusIsLost() && !document.querySelector(overlays);

  function reclaim() {
    const place = focusedPlace();
    if (!place) return;
    const { transit } = useCursor.getState();
    const arrived = transit !== undefined && place.list.lane !== transit.from;
    if (free()) focusPlace(place, { scroll: arrived });
    else pointAt(place);
  }

  function onFocusIn({ target }: FocusEvent) {
    if (!(target instanceof HTMLElement) || !target.closest("#root") || target.closest(".selection-bar")) return;
    const list = listAround(target);
    const row = target.closest<HTMLElement>("[data-card-id]");
    if (list && row) return pointAt({ list, index: indexIn(list, Number(row.dataset.cardId)) });
    useCursor.setState({ held: false });
    if (list?.cell !== target) return;
    // A click beside the cards chooses the column, and none of them.
    if (list.cards.length === 0) pointAt({ list, index: 0 });
    else useCursor.setState({ cardId: undefined, cell: list.cell, index: 0 });
  }

  /** If the focus left an element that is still in the page, the user clicked on the background. */
  function onFocusOut({ target, relatedTarget }: FocusEvent) {
    queueMicrotask(
      () => !relatedTarget && (target as Node).isConnected && free() && useCursor.setState({ held: false }),
    );
  }

  addEventListener("focusin", onFocusIn, { signal: stopped.signal });
  addEventListener("focusout", onFocusOut, { signal: stopped.signal });
  const stopWatchingLists = useDrawnLists.subscribe(() => queueMicrotask(reclaim));
  // Dialogs and menus are the body's children.
  const closings = new MutationObserver(reclaim);
  closings.observe(document.body, { childList: true });

  return () => {
    stopped.abort();
    stopWatchingLists();
    closings.disconnect();
    useCursor.setState(useCursor.getInitialState(), true);
  };
}
