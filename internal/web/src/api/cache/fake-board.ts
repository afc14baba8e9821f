import type { ChangedFrame } from "@/api/socket/frames";
import type { Board, BoardView, Card, CardPage, CardSetWithLanes, LaneKind, ViewSpec } from "@/api/types";
import { orderOf } from "./view";

export const columnIds = [1, 2, 3];

export function cardOf(id: number, fields: Partial<Card> = {}): Card {
  const title = fields.title ?? `Card ${id}`;
  const placed = { id, board_id: 1, column_id: 1, position: id * 10, rev: 1, archived_at: null };
  const tags = { label_ids: [] as number[], assignee_ids: [] as number[], parent_id: null };
  // The cache reads no other field.
  return {
    ...placed,
    ...tags,
    title,
    title_key: title,
    due_date: null,
    created_at: "2026-01-01T00:00:00Z",
    updated_at: "2026-01-01T00:00:00Z",
    ...fields,
  } as Card;
}

export const today = "2026-03-12";

/** A card's labels, assignees or parent, as a filter names them. */
function tagsOf(card: Card, kind: string): string[] {
  const ids = { label: card.label_ids, assignee: card.assignee_ids }[kind] ?? [card.parent_id ?? []].flat();
  return ids.length > 0 ? ids.map(String) : ["none"];
}

/** The server's filters, written apart from the cache's own test for a lane. */
function matches(card: Card, spec: ViewSpec): boolean {
  const due = card.due_date;
  const dueMatches = {
    any: due,
    none: !due,
    today: due === today,
    overdue: due && due < today,
    week: due && due >= today,
  };
  const tagged = (kind: LaneKind) => spec[kind]?.some((value) => tagsOf(card, kind).includes(value)) ?? true;
  const [kind = "", lane] = spec.lane?.split(":") ?? [];
  return (
    card.title.includes(spec.q ?? "") &&
    (["label", "assignee", "parent"] as const).every(tagged) &&
    (!spec.due || Boolean(dueMatches[spec.due])) &&
    (!lane || tagsOf(card, kind).includes(lane))
  );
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
    return { ...this.lookUp(card_ids, {}), type: "changed", board_id: 1, from: rev - 1, rev, card_ids };
  }

  /** Asked as the room asks: across all lanes, with counts for each. */
  lookUp(ids: number[], { lane, ...spec } = this.spec): CardSetWithLanes {
    const kind = lane?.split(":")[0] ?? spec.lanes;
    const columns = columnIds.map((id) => [id, this.column(id, spec)] as const);
    const lane_counts = columns.flatMap(([column_id, cards]) => {
      const tags = kind ? cards.flatMap((card) => tagsOf(card, kind)) : [];
      const countOf = (tag: string) => tags.filter((other) => other === tag).length;
      return [...new Set(tags)].map((tag) => ({ lane_id: Number(tag) || null, column_id, count: countOf(tag) }));
    });
    return {
      rev: this.rev,
      cards: columns.flatMap(([, cards]) => cards).filter((card) => ids.includes(card.id)),
      counts: Object.fromEntries(columns.map(([id, cards]) => [id, cards.length])),
      lane_counts,
    };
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
    return {
      rev: this.rev,
      board: { id: 1, columns: columnIds.map((id) => ({ id, count: this.column(id, {}).length })) } as Board,
      columns,
    };
  }

  column(id: number, spec = this.spec): Card[] {
    return [...this.cards.values()]
      .filter((card) => card.column_id === id && !card.archived_at && matches(card, spec))
      .map((card) => this.stamped(card))
      .sort(orderOf(this.spec));
  }

  private stamped(card: Card): Card {
    return { ...card, rev: this.rev };
  }
}
