import { filtersOf } from "@/api/filter";
import type { Board, BoardView, Card, CardPage, ViewSpec } from "@/api/types";
import type { LaneCounts } from "./lanes";
import { type Order, orderBy } from "./order";

/** What the browser knows of one board through one set of filters and one sort. It holds only data from the server. */
export interface View {
  readonly spec: ViewSpec;
  readonly board: Board;
  /** Every change up to this revision has been folded in. */
  readonly rev: number;
  /** The revision that the view was last read whole at. */
  readonly snapshotRev: number;
  /** Without one, there is a list for each column, in the spec's sort. */
  readonly arrangement?: Arrangement;
  /** By column id, or as the arrangement says. */
  readonly lists: ReadonlyMap<number, List>;
  readonly counts: Counts;
  /** For a filtered view: how many cards each column holds in all, which is what its limit counts. */
  readonly totals: Counts["byColumn"];
  /** By card id. Cards that are gone or sort past the loaded part stay here, to overrule an older page. */
  readonly cardEntries: ReadonlyMap<number, CardEntry>;
}

/** Another way to divide a view's cards into lists, such as one for each day. */
export interface Arrangement {
  /** Tells it from the others. */
  readonly key: string;
  listIdOf(card: Card): number | undefined;
  readonly order: Order;
}

/** The revision of a view from an earlier epoch. Nothing is folded into such a view, and a reload keeps nothing of it. */
export const outdated = Number.POSITIVE_INFINITY;

/** The loaded part of a column. */
export interface List {
  readonly cards: readonly Card[];
  /** Null once all is loaded. `after` is the last card as its page had it, so it marks the cursor's sort key. */
  readonly more: { readonly cursor: string; readonly after: Card } | null;
}

/** When something was true, and whether we know it from a read or from a write's reply. */
export interface Stamp {
  readonly rev: number;
  readonly source: "read" | "reply";
}

/** The latest known state of a card. `card` is null when it is not in this view. */
export interface CardEntry extends Stamp {
  readonly card: Card | null;
}

export interface Counts extends Stamp {
  readonly byColumn: Readonly<Record<number, number>>;
  /** Only for a view with `lanes`. */
  readonly byLane?: LaneCounts;
}

/** Several writes can share a revision and only a read sees them all, so on a tie only a read takes over. */
export function supersedes(next: Stamp, cached: Stamp | undefined): boolean {
  if (!cached || next.rev !== cached.rev) return !cached || next.rev > cached.rev;
  return next.source === "read" || cached.source === "reply";
}

export const orderOf = ({ spec, board }: Pick<View, "spec" | "board">): Order =>
  orderBy(spec.sort ?? "manual", board.fields);

/** Whether the view has filters or swimlanes, so that a frame alone is not enough to update it. */
export const isFiltered = ({ sort: _, ...filters }: ViewSpec) => Object.values(filters).some(Boolean);

export const hasFilters = (spec: ViewSpec) => isFiltered(filtersOf(spec));

export const sumOf = (byColumn: Counts["byColumn"] = {}) =>
  Object.values(byColumn).reduce((sum, count) => sum + count, 0);

export const entryOf = (card: Card): [number, CardEntry] => [card.id, { rev: card.rev, source: "read", card }];

export function moreAfter({ cards, next_cursor }: Pick<CardPage, "cards" | "next_cursor">): List["more"] {
  const after = cards.at(-1);
  return next_cursor && after ? { cursor: next_cursor, after } : null;
}

export function viewOf({ rev, board, columns }: BoardView, spec: ViewSpec): View {
  return {
    spec,
    board,
    rev,
    snapshotRev: rev,
    lists: new Map(columns.map((column) => [column.id, { cards: column.cards, more: moreAfter(column) }])),
    counts: { rev, source: "read", byColumn: Object.fromEntries(columns.map(({ id, count }) => [id, count])) },
    totals: Object.fromEntries(board.columns.map(({ id, count }) => [id, count])),
    cardEntries: new Map(columns.flatMap((column) => column.cards.map(entryOf))),
  };
}
