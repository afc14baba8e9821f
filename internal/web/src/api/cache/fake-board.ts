import { isReversed, namesInUse, valuesOf } from "@/api/filter";
import type { ChangedFrame } from "@/api/socket/frames";
import type { Board, BoardView, Card, CardPage, CardSetWithLanes, CustomField, ViewSpec } from "@/api/types";
import { type Order, orderBy } from "./order";

export const columnIds = [1, 2, 3];
export const doneColumnId = 3;

const fieldOf = (id: number, type: CustomField["type"], ...names: string[]): CustomField => ({
  id,
  type,
  board_id: 1,
  name: type,
  on_face: false,
  options: names.map((name, index) => ({ id: id * 10 + index + 1, name })),
});

export const fields = [
  fieldOf(1, "select", "S", "L"),
  fieldOf(2, "multi_select", "iOS", "Android", "Web"),
  fieldOf(3, "checkbox"),
  fieldOf(4, "number"),
  fieldOf(5, "text"),
  fieldOf(6, "date"),
];

export function cardOf(id: number, given: Partial<Card> = {}): Card {
  const title = given.title ?? `Card ${id}`;
  const placed = { id, board_id: 1, column_id: 1, position: id * 10, rev: 1, archived_at: null };
  const tags = { label_ids: [] as number[], assignee_ids: [] as number[], parent_id: null };
  // The cache reads no other field.
  return {
    ...placed,
    ...tags,
    title,
    title_key: title,
    due_date: null,
    start_date: null,
    priority: null,
    blocked: false,
    open_blockers: 0,
    fields: {},
    created_at: "2026-01-01T00:00:00Z",
    updated_at: "2026-01-01T00:00:00Z",
    ...given,
  } as Card;
}

export const today = "2026-03-12";

/** Every value of the filter with this name that the card matches, written apart from the cache's own test for a lane. */
function tagsOf(card: Card, name: string): string[] {
  const days = (day: string | null) =>
    day ? ["any", ...(day < today ? ["past", "overdue"] : ["week", day > today ? "future" : "today"])] : [];
  const field = fields.find(({ id }) => name === `field:${id}`);
  const value = field && card.fields[field.id];
  const tags =
    {
      label: card.label_ids,
      assignee: card.assignee_ids,
      parent: [card.parent_id],
      priority: [card.priority],
      blocked: [card.blocked || card.open_blockers > 0],
      column: [card.column_id],
      state: [card.column_id === doneColumnId ? "finished" : "open"],
      due: days(card.due_date),
      start: days(card.start_date),
      checkbox: [value === true],
    }[field?.type ?? name] ??
    [value].flat().map((held) => field?.options.find((option) => option.name === held)?.id ?? held);
  const held = tags.filter((tag) => tag !== null && tag !== undefined).map(String);
  return held.length > 0 ? held : ["none"];
}

const splitLane = (lane = "") => /^(.*):(.*)$/.exec(lane)?.slice(1) ?? [];

function matches(card: Card, spec: ViewSpec): boolean {
  const passes = (name: string) =>
    valuesOf(spec, name).some((value) =>
      name === "q" ? card.title.includes(value) : tagsOf(card, name).includes(value),
    );
  const [kind = "", lane] = splitLane(spec.lane);
  return (
    namesInUse(spec).every((name) => passes(name) !== isReversed(spec, name)) &&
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
    const kind = splitLane(lane)[0] ?? spec.lanes;
    const columns = columnIds.map((id) => [id, this.column(id, spec)] as const);
    const lane_counts = columns.flatMap(([column_id, cards]) => {
      const tags = kind ? cards.flatMap((card) => tagsOf(card, kind)) : [];
      const countOf = (tag: string) => tags.filter((other) => other === tag).length;
      return [...new Set(tags)].map((tag) => ({
        lane: `${kind}:${tag}`,
        lane_id: Number(tag) || null,
        column_id,
        count: countOf(tag),
      }));
    });
    return {
      next_cursor: null,
      rev: this.rev,
      cards: columns.flatMap(([, cards]) => cards).filter((card) => ids.includes(card.id)),
      counts: Object.fromEntries(columns.map(([id, cards]) => [id, cards.length])),
      lane_counts,
    };
  }

  page(columnId: number, cursor?: string): CardPage {
    return this.pageOf(this.column(columnId), this.order, cursor);
  }

  pageOf(list: Card[], order: Order, cursor?: string): CardPage {
    const rest = list.filter((card) => !cursor || order(card, JSON.parse(cursor)) > 0);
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
      board: {
        id: 1,
        fields,
        columns: columnIds.map((id) => ({
          id,
          kind: id === doneColumnId ? "done" : "todo",
          count: this.column(id, {}).length,
        })),
      } as Board,
      columns,
    };
  }

  column(id: number, spec = this.spec): Card[] {
    return [...this.cards.values()]
      .filter((card) => card.column_id === id && !card.archived_at && matches(card, spec))
      .map((card) => this.stamped(card))
      .sort(this.order);
  }

  private get order() {
    return orderBy(this.spec.sort ?? "manual", fields);
  }

  private stamped(card: Card): Card {
    return { ...card, rev: this.rev };
  }
}
