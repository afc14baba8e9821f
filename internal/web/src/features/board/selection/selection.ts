import { create } from "zustand";
import { mostCardsPerBatch } from "@/api/batch";
import type { Card } from "@/api/types";
import { type DrawnList, drawnLists, indexIn } from "@/features/board/cards/drawn-lists";
import { counted } from "@/ui/display/format";
import { toast } from "@/ui/overlays/toasts";

interface Selection {
  ids: ReadonlySet<number>;
  /** Lanes that are out of sight are not drawn, so their selected cards are kept as they were last seen. */
  inLanes: ReadonlyMap<number, { card: Card; lane: string }>;
  /** A plain click or tap selects, and does not open. */
  picking: boolean;
  /** The range being drawn out: its two ends, and what was selected before it. */
  range?: { from: number; to: number; base: ReadonlySet<number> };
}

export const useSelection = create<Selection>(() => ({ ids: new Set(), inLanes: new Map(), picking: false }));

export const isSelecting = ({ ids, picking }: Selection) => picking || ids.size > 0;

export const clearSelection = () => useSelection.setState(useSelection.getInitialState(), true);

export function toggleSelected(id: number) {
  const ids = new Set(useSelection.getState().ids);
  if (!ids.delete(id)) ids.add(id);
  select(ids, { from: id, to: id, base: ids });
}

export function startPicking(id: number) {
  useSelection.setState({ picking: true });
  toggleSelected(id);
}

/** Selects from the card last chosen, or from `from`, to this one. A range stays within one list. */
export function selectRange(list: DrawnList, to: number, from?: number) {
  const { ids, range: last } = useSelection.getState();
  const continues = last && indexIn(list, last.from) >= 0 && (from === undefined || from === last.to);
  const range = continues ? { ...last, to } : { from: from ?? to, to, base: ids };
  const ends = [indexIn(list, range.from), indexIn(list, to)];
  const between = list.cards.slice(Math.min(...ends), Math.max(...ends) + 1);
  select(new Set([...range.base, ...between.map(({ id }) => id)]), range);
}

export function selectList({ cards }: Pick<DrawnList, "cards">) {
  select(new Set([...useSelection.getState().ids, ...cards.map(({ id }) => id)]));
}

function select(ids: ReadonlySet<number>, range?: Selection["range"]) {
  if (ids.size <= mostCardsPerBatch) useSelection.setState({ ids, range, inLanes: seenInLanes(ids) });
  else toast({ tone: "danger", title: `At most ${counted(mostCardsPerBatch, "card")} can be selected at once` });
}

function seenInLanes(ids: ReadonlySet<number>): Selection["inLanes"] {
  const seen = new Map(useSelection.getState().inLanes);
  for (const { cards, lane } of drawnLists()) {
    for (const card of cards) if (lane && ids.has(card.id)) seen.set(card.id, { card, lane });
  }
  return seen;
}

/** These cards as they are now, once each and in reading order. One that has left its list is left out. */
export function drawnCards(ids: ReadonlySet<number>, lists = drawnLists()): Card[] {
  if (ids.size === 0) return [];
  const drawn = new Map(
    lists.flatMap((list) => list.cards.flatMap((card) => (ids.has(card.id) ? [[card.id, card]] : []))),
  );
  const lanes = new Set(lists.map(({ lane }) => lane));
  const outOfSight = [...useSelection.getState().inLanes.values()].filter(
    ({ card, lane }) => ids.has(card.id) && !drawn.has(card.id) && !lanes.has(lane),
  );
  return [...drawn.values(), ...outOfSight.map(({ card }) => card)];
}

/** What an action on this card applies to: the whole selection, if the card is part of it. */
export function withSelection(card: Card): Card[] {
  const { ids } = useSelection.getState();
  return ids.has(card.id) ? drawnCards(ids) : [card];
}
