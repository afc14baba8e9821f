import type { PublicBoard, PublicCard, PublicCardPage } from "@/api/types";

/** What a visitor knows of a board. The highest revision wins, so frames and replies may arrive in any order. */
export interface PublicView {
  board?: PublicBoard;
  /** Null for a card that has gone. */
  cards: ReadonlyMap<number, { rev: number; card: PublicCard | null }>;
  counts: { rev: number; byColumn: Record<string, number> };
  /** For each column that has more cards: where the loaded ones end. */
  ends: ReadonlyMap<number, { cursor: string; last: PublicCard }>;
}

export interface PublicChange {
  read_at: number;
  card_ids: number[];
  cards: PublicCard[];
  counts: Record<string, number>;
}

export const emptyView: PublicView = { cards: new Map(), counts: { rev: -1, byColumn: {} }, ends: new Map() };

const inOrder = (a: PublicCard, b: PublicCard) => a.position - b.position || a.id - b.id;

/** A card that sorts past the column's end is shown when its page comes. */
export function cardsIn({ cards, ends }: PublicView, columnId: number): PublicCard[] {
  const last = ends.get(columnId)?.last;
  return [...cards.values()]
    .flatMap(({ card }) => (card?.column_id === columnId && (!last || inOrder(card, last) <= 0) ? card : []))
    .sort(inOrder);
}

/** Starts again from a read of the board, keeping only what is newer. */
export function withBoard(before: PublicView, board: PublicBoard): PublicView {
  const { rev, columns } = board;
  const byColumn = Object.fromEntries(columns.map(({ id, count }) => [id, count]));
  const view: PublicView = {
    board,
    cards: new Map([...before.cards].filter(([, known]) => known.rev > rev)),
    counts: before.counts.rev > rev ? before.counts : { rev, byColumn },
    ends: new Map(),
  };
  return columns.reduce((view, column) => withPage(view, column.id, { ...column, rev }), view);
}

export function withPage(view: PublicView, columnId: number, { rev, cards, next_cursor }: PublicCardPage): PublicView {
  const ends = new Map(view.ends);
  const last = cards.at(-1);
  if (next_cursor && last) ends.set(columnId, { cursor: next_cursor, last });
  else ends.delete(columnId);
  return { ...view, ends, cards: learn(view, rev, [], cards) };
}

export function withChange(view: PublicView, { read_at: rev, card_ids, cards, counts }: PublicChange): PublicView {
  if (view.board && rev <= view.board.rev) return view;
  return {
    ...view,
    cards: learn(view, rev, card_ids, cards),
    counts: view.counts.rev > rev ? view.counts : { rev, byColumn: counts },
  };
}

/** Of `ids`, those that are not among `cards` have gone. */
function learn(view: PublicView, rev: number, ids: number[], cards: PublicCard[]): PublicView["cards"] {
  const known = new Map(view.cards);
  const note = (id: number, card: PublicCard | null) => {
    if ((known.get(id)?.rev ?? -1) <= rev) known.set(id, { rev, card });
  };
  for (const id of ids) note(id, null);
  for (const card of cards) note(card.id, card);
  return known;
}
