import type { Client } from "openapi-fetch";
import { LanewayError, pages, type Schemas, unwrap } from "./reply.js";
import type { paths } from "./schema.gen.js";

type Card = Schemas["Card"];

/** A board whose columns have their cards, in the manual order. Archived ones are left out. */
export interface LiveBoard extends Omit<Schemas["Board"], "columns"> {
  columns: (Schemas["Column"] & { cards: Card[] })[];
}

/** It catches up through the list of changed cards, so a missed frame or a reconnection costs only what changed. */
export class BoardCopy {
  rev = 0;
  private epoch?: string;
  /** Also those of archived columns, which may come back. */
  private readonly cards = new Map<number, Card>();

  constructor(
    private readonly api: Client<paths>,
    readonly id: number,
    readonly signal?: AbortSignal,
  ) {}

  readBoard(): Promise<Schemas["Board"]> {
    return unwrap(this.api.GET("/api/v1/boards/{id}", { params: { path: { id: this.id } }, signal: this.signal }));
  }

  async readCards(): Promise<void> {
    const { id, rev: since, signal } = this;
    if (since === 0) {
      this.cards.clear();
      this.epoch = undefined;
    }
    const changes = (cursor?: string) => {
      const query = { since, epoch: this.epoch, cursor, limit: 200 };
      return this.api.GET("/api/v1/boards/{id}/changes", { params: { path: { id }, query }, signal });
    };
    try {
      for await (const page of pages(changes)) {
        for (const gone of page.gone_ids) this.cards.delete(gone);
        for (const card of page.cards) {
          if (card.archived_at) this.cards.delete(card.id);
          else this.cards.set(card.id, card);
        }
        this.rev = page.rev;
        this.epoch = page.epoch;
      }
    } catch (error) {
      if (!(error instanceof LanewayError && error.problem.code === "history_changed")) throw error;
      this.rev = 0;
      await this.readCards();
    }
  }

  snapshot(board: Schemas["Board"]): LiveBoard {
    const byColumn = new Map(board.columns.map(({ id }): [number, Card[]] => [id, []]));
    for (const card of this.cards.values()) byColumn.get(card.column_id)?.push(card);
    const columns = board.columns.map((column) => {
      const cards = byColumn.get(column.id)?.sort((a, b) => a.position - b.position || a.id - b.id) ?? [];
      return { ...column, count: cards.length, cards };
    });
    return { ...board, rev: this.rev, columns };
  }
}
