import type { ChangedFrame } from "@/api/socket/frames";
import type { Board, BoardView, Card, CardPage, CardSet, ViewSpec } from "@/api/types";
import { orderOf } from "./view";

export const columnIds = [1, 2, 3];

export function cardOf(id: number, fields: Partial<Card> = {}): Card {
  const title = fields.title ?? `Card ${id}`;
  const placed = { id, board_id: 1, column_id: 1, position: id * 10, rev: 1, archived_at: null };
  // The cache reads no other field.
  return { ...placed, title, title_key: title, due_date: null, created_at: "2026-01-01T00:00:00Z", ...fields } as Card;
}

/** For tests: the server's reads of one board, over a plain map of cards. */
export class FakeBoard {
  rev = 1;
  private readonly cards: Map<number, Card>;

  constructor(
    cards: Card[],
    readonly spec: ViewSpec = {},
    private readonly pageSize = 3,
  ) {
    this.cards = new Map(cards.map((card) => [card.id, card]));
  }

  /** Commits the writes under one revision, and gives each one's reply. */
  commit(...writes: Card[]): Card[] {
    this.rev++;
    for (const card of writes) this.cards.set(card.id, card);
    return writes.map((card) => this.stamped(card));
  }

  /** The reply to a write that changed nothing. */
  current(id: number): Card | undefined {
    const card = this.cards.get(id);
    return card && this.stamped(card);
  }

  frame(card_ids: number[], rev = this.rev): ChangedFrame {
    return { ...this.lookUp(card_ids), type: "changed", board_id: 1, from: rev - 1, rev, card_ids };
  }

  lookUp(ids: number[]): CardSet {
    const cards = columnIds.flatMap((id) => this.column(id)).filter((card) => ids.includes(card.id));
    return { rev: this.rev, cards, counts: Object.fromEntries(columnIds.map((id) => [id, this.column(id).length])) };
  }

  page(columnId: number, cursor?: string): CardPage {
    const rest = this.column(columnId).filter((card) => !cursor || orderOf(this.spec)(card, JSON.parse(cursor)) > 0);
    const cards = rest.slice(0, this.pageSize);
    return {
      rev: this.rev,
      cards,
      next_cursor: rest.length > cards.length ? JSON.stringify({ ...cards.at(-1), rev: 0 }) : null,
    };
  }

  snapshot(): BoardView {
    const columns = columnIds.map((id) => ({
      ...this.page(id),
      id,
      name: `Column ${id}`,
      kind: "todo" as const,
      count: this.column(id).length,
    }));
    return { rev: this.rev, board: { id: 1 } as Board, columns };
  }

  column(id: number): Card[] {
    return [...this.cards.values()]
      .filter((card) => card.column_id === id && !card.archived_at && card.title.includes(this.spec.q ?? ""))
      .map((card) => this.stamped(card))
      .sort(orderOf(this.spec));
  }

  private stamped(card: Card): Card {
    return { ...card, rev: this.rev };
  }
}
