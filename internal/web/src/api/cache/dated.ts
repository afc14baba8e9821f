import { isFinished } from "@/api/card-facts";
import type { Board, Card, CardPage } from "@/api/types";
import { type PendingEdit, withEdit } from "./flat";
import { type Arrangement, entryOf, moreAfter, type View } from "./view";

/** Plain dates, both included. */
export interface Range {
  readonly from: string;
  readonly to: string;
}

export type Dates = Pick<Card, "start_date" | "due_date">;

/** The server's limit. */
export const mostFurtherIds = 100;

export interface DatedView extends View {
  /** By list id: the cards that followed the first page when the view was read. */
  readonly furtherIds?: ReadonlyMap<number, readonly number[]>;
}

export interface FirstPages {
  rev: number;
  pages: [listId: number, page: Pick<CardPage, "cards" | "next_cursor"> & { further_ids?: number[] }][];
}

export const datedViewOf = (
  { rev, pages }: FirstPages,
  of: Pick<View, "spec" | "board" | "arrangement">,
): DatedView => ({
  ...of,
  rev,
  snapshotRev: rev,
  lists: new Map(pages.map(([id, page]) => [id, { cards: page.cards, more: moreAfter(page) }])),
  furtherIds: new Map(pages.map(([id, page]) => [id, page.further_ids ?? []])),
  cardEntries: new Map(pages.flatMap(([, page]) => page.cards.map(entryOf))),
  counts: { rev, source: "read", byColumn: {} },
  totals: {},
});

export interface ShownList {
  readonly cards: readonly Card[];
  /** With those that are not loaded, as far as the view knows of them. */
  readonly count: number;
  /** There may be more than that. */
  readonly uncounted: boolean;
}

/** The days that a card covers. One date alone is a span of a day, and nothing stops a start after the due date. */
export function spanOf({ start_date, due_date }: Dates): Range | undefined {
  const [from, to = from] = [start_date, due_date].filter((date) => date !== null).sort();
  return from && to ? { from, to } : undefined;
}

export const overlaps = (a: Range, b: Range) => a.from <= b.to && b.from <= a.to;

export const listIdOfDay = (date: string) => Date.parse(date);

export const byDueDay = ({ from, to }: Range): Arrangement => ({
  key: `calendar ${from} ${to}`,
  listIdOf: ({ due_date }) => (due_date ? listIdOfDay(due_date) : undefined),
  order: (a, b) => a.id - b.id,
});

export const timelineListId = 0;

function firstDayOf(card: Card) {
  const span = spanOf(card);
  return span ? Date.parse(span.from) : Number.MAX_SAFE_INTEGER;
}

/** An unfinished parent with no dates comes last in every range, for the sake of its forecast. */
export const byFirstDay = (range: Range, board: Board): Arrangement => ({
  key: `timeline ${range.from} ${range.to}`,
  listIdOf(card) {
    const span = spanOf(card);
    const hasRow = span ? overlaps(span, range) : card.child_count > 0 && !isFinished(card, board);
    return hasRow ? timelineListId : undefined;
  },
  order: (a, b) => firstDayOf(a) - firstDayOf(b) || a.id - b.id,
});

/**
 * A view's lists with our pending edits laid over them, which can take a card to another list.
 * The card that we `moved` last is shown even past its list's cursor, or before the view has heard of it.
 */
export function shownLists(
  { lists, cardEntries, furtherIds }: DatedView,
  { listIdOf, order }: Arrangement,
  edits: readonly PendingEdit[],
  moved?: Card,
): ReadonlyMap<number, ShownList> {
  const known = [...cardEntries.values()].flatMap(({ card }) => card ?? []);
  if (moved && !cardEntries.has(moved.id)) known.push(moved);
  const placed = known.map((card) => edits.reduce(withEdit, card)).map((card) => ({ card, at: listIdOf(card) }));

  return new Map(
    [...lists].map(([listId, { more }]) => {
      const cards = placed.filter(({ at }) => at === listId).map(({ card }) => card);
      const further = furtherIds?.get(listId) ?? [];
      const unread = further.filter((id) => !cardEntries.has(id) && id !== moved?.id);
      const uncounted = more !== null && further.length === mostFurtherIds;
      const loaded = cards.filter((card) => !more || order(card, more.after) <= 0 || card.id === moved?.id);
      return [listId, { cards: loaded.sort(order), count: cards.length + unread.length, uncounted }];
    }),
  );
}
