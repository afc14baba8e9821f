import { filtersOf } from "@/api/filter";
import type { Board, BoardView, Card, CardPage, ViewSpec } from "@/api/types";
import type { LaneCounts } from "./lanes";
import { type Order, orders } from "./order";

/** What the browser knows of one board through one set of filters and one sort. It holds only the server's word. */
export interface View {
  readonly spec: ViewSpec;
  readonly board: Board;
  /** Every change up to this revision has been folded in. */
  readonly rev: number;
  /** The revision that the view was last read whole at. */
  readonly snapshotRev: number;
  /** By column id. */
  readonly lists: ReadonlyMap<number, List>;
  readonly counts: Counts;
  /** For a filtered view: how many cards each column holds in all, which is what its limit counts. */
  readonly totals: Counts["byColumn"];
  /** By card id. Cards that are gone or sort past the loaded part stay here, to overrule an older page. */
  readonly sightings: ReadonlyMap<number, Sighting>;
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

/** The newest word on a card; null when it is not in this view. */
export interface Sighting extends Stamp {
  readonly card: Card | null;
}

export interface Counts extends Stamp {
  readonly byColumn: Readonly<Record<number, number>>;
  /** Only for a view with `lanes`. */
  readonly byLane?: LaneCounts;
}

/** Several writes can share a revision and only a read sees them all, so on a tie only a read takes over. */
export function supersedes(next: Stamp, held: Stamp | undefined): boolean {
  if (!held || next.rev !== held.rev) return !held || next.rev > held.rev;
  return next.source === "read" || held.source === "reply";
}

export const orderOf = (spec: ViewSpec): Order => orders[spec.sort ?? "manual"];

/** Whether a frame says too little to keep this view, which is so with swimlanes too. */
export const isFiltered = ({ sort: _, ...filters }: ViewSpec) => Object.values(filters).some(Boolean);

export const hasFilters = (spec: ViewSpec) => isFiltered(filtersOf(spec));

export const sumOf = (byColumn: Counts["byColumn"] = {}) =>
  Object.values(byColumn).reduce((sum, count) => sum + count, 0);

export const sightingOf = (card: Card): [number, Sighting] => [card.id, { rev: card.rev, source: "read", card }];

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
    sightings: new Map(columns.flatMap((column) => column.cards.map(sightingOf))),
  };
}
