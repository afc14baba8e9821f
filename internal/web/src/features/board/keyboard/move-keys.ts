import type { ShownView } from "@/api/cache/pending";
import type { List } from "@/api/cache/view";
import type { Anchor, Board, Card } from "@/api/types";
import { drawnLists, everyColumn, indexIn } from "@/features/board/cards/drawn-lists";
import { anchorAt, type Group, moveTo, othersIn } from "@/features/board/cards/move-cards";
import { toast } from "@/ui/overlays/toasts";
import { cardAt, focusedPlace, focusPlace, loneCard, type Place } from "./cursor";
import { across } from "./cursor-keys";

/** Hands the focus to a neighbour of cards that are about to leave, so that the next key finds one. */
export function focusNeighbour(leaving: readonly Card[]) {
  const place = focusedPlace();
  if (!place) return loneCard()?.leave();
  const { list, index } = place;
  const successor = othersIn({ cards: list.cards.slice(index) }, leaving)[0] ?? othersIn(list, leaving).at(-1);
  if (successor) focusPlace({ list, index: indexIn(list, successor.id) });
}

/** Where some cards are taken to be: at the focus if it is on one of them, and else at the first. */
export function placeOf(cards: readonly Card[]): Place | undefined {
  const held = focusedPlace();
  if (cards.some(({ id }) => id === cardAt(held)?.id)) return held;
  const list = drawnLists().find((other) => indexIn(other, cards[0]?.id) >= 0);
  return list && { list, index: indexIn(list, cards[0]?.id) };
}

export const sortedByHand = ({ spec }: ShownView) => (spec.sort ?? "manual") === "manual";

type Way = "up" | "down" | "top" | "bottom";

/** Cards in several lists each move in their own. */
export function reorder(view: ShownView, cards: readonly Card[], way: Way) {
  const held = placeOf(cards)?.list;
  if (!held) return;
  if (!sortedByHand(view)) {
    toast({ title: "Cards can be reordered only when the board is sorted by hand" });
    return;
  }
  // A card with two labels is in two lanes, and the one with the focus counts.
  const lists =
    held.columnId === everyColumn
      ? [...view.lists].map(([columnId, list]) => ({ ...list, columnId }))
      : [held, ...drawnLists()];
  const byList = Map.groupBy(cards, ({ id }) => lists.find((list) => indexIn(list, id) >= 0));
  const groups = [...byList].flatMap(([list, own]) => {
    const anchor = list && anchorFor(list, own, way);
    return anchor ? [{ cards: own, columnId: list.columnId, anchor }] : [];
  });
  moveAndFollow(view.board, ...groups);
}

/** Where some of a list's cards go, unless they can go no further. */
function anchorFor(list: List, cards: readonly Card[], way: Way): Anchor | undefined {
  const others = othersIn(list, cards);
  const at = list.cards.findIndex((card, index) => card !== others[index]);
  const [above, below] = [others[at - 1], others[at]];
  // Below the last loaded card, ours would be out of sight until the page that is on its way has come.
  const lastLoaded = list.more && below === others.at(-1);
  const anchor = {
    up: above && { before_id: above.id },
    down: below && !lastLoaded && { after_id: below.id },
    top: others[0] && (above || cards.length > 1) && anchorAt(others, 0),
    bottom: (below || list.more || cards.length > 1) && {},
  }[way];
  return anchor || undefined;
}

export function moveAcross(view: ShownView, cards: readonly Card[], step: 1 | -1) {
  const from = placeOf(cards);
  const to = from && across(from, step);
  if (!from || !to) return;
  // Level with where it was: before the card beside it, or last if that column ends higher up.
  const past = !to.list.more && to.index === to.list.cards.length - 1 && from.index > to.index;
  const anchor = sortedByHand(view) && !past ? anchorAt(to.list.cards, to.index) : {};
  moveAndFollow(view.board, { cards, columnId: to.list.columnId, anchor });
}

/** The focus goes with the cards, unless they are bound for the unloaded end of a long column. */
export function moveAndFollow(board: Board, ...groups: Group[]) {
  const lane = placeOf(groups.flatMap(({ cards }) => cards))?.list.lane;
  const leavingSight = groups.filter(
    ({ columnId, anchor }) =>
      !anchor.before_id &&
      !anchor.after_id &&
      drawnLists().some((list) => list.columnId === columnId && list.lane === lane && list.more),
  );
  if (leavingSight.length > 0) focusNeighbour(leavingSight.flatMap(({ cards }) => cards));
  moveTo(board, groups, lane);
  const place = focusedPlace();
  if (place) focusPlace(place);
}
