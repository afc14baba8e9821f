import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import type { ChangedFrame } from "@/api/socket/frames";
import type { Card, CardPage, ViewSpec } from "@/api/types";
import { advancePast, changesBetween, foldFrame } from "./changes";
import { byDueDay, byFirstDay, datedViewOf, listIdOfDay, shownLists, timelineListId } from "./dated";
import { cardOf, columnIds, doneColumnId, FakeBoard, fields, today } from "./fake-board";
import { flatten } from "./flat";
import { foldCards, foldPage, foldReload, foldReply, unconfirmedIds } from "./fold";
import { isFiltered, orderOf, type View, viewOf } from "./view";

// Few distinct values, so that ties and clashes on one card are common.
const anyId = fc.oneof(fc.integer({ min: 1, max: 2 }), fc.integer({ min: 1, max: 12 }));
const anyCard = fc
  .record({
    id: anyId,
    column_id: fc.constantFrom(1, 1, 1, 2, 3),
    position: fc.nat(8),
    title: fc.constantFrom("a", "ab", "b", "éa", "😀a", "\uff5e"),
    due_date: fc.constantFrom(null, "2026-03-11", today, "2026-03-13"),
    start_date: fc.constantFrom(null, "2026-03-11", "2026-03-13"),
    child_count: fc.nat(1),
    number: fc.nat(20),
    estimate: fc.constantFrom(null, 0, 2.5),
    priority: fc.constantFrom(null, "low" as const, "urgent" as const),
    blocked: fc.boolean(),
    open_blockers: fc.constantFrom(0, 0, 1),
    fields: fc.record(
      {
        1: fc.constantFrom("S", "L"),
        2: fc.subarray(["iOS", "Android", "Web"], { minLength: 1 }),
        3: fc.boolean(),
        4: fc.constantFrom(-1, 0, 2),
        5: fc.constantFrom("a", "É", "e"),
        6: fc.constantFrom("2026-03-11", "2026-11-03"),
      },
      { requiredKeys: [], noNullPrototype: true },
    ),
    label_ids: fc.subarray([1, 2]),
    assignee_ids: fc.subarray([1, 2]),
    parent_id: fc.constantFrom(null, 21, 22),
    created_at: fc.constantFrom("2026-01-01T00:00:00Z", "2026-01-01T00:00:00.5Z"),
    updated_at: fc.constantFrom("2026-01-02T00:00:00Z", "2026-01-02T00:00:00.5Z", "2026-01-03T00:00:00Z"),
    archived_at: fc.constantFrom(null, null, null, "2026-02-01T00:00:00Z"),
  })
  .map((given) => cardOf(given.id, given));

const anyStep = fc.oneof(
  fc.tuple(fc.constant("write"), fc.array(anyCard, { minLength: 1, maxLength: 3 })),
  fc.tuple(fc.constant("writeNothing"), anyId),
  fc.tuple(fc.constant("page"), fc.nat(2)),
  { weight: 2, arbitrary: fc.tuple(fc.constant("announce")) },
  fc.tuple(fc.constant("reload")),
  { weight: 3, arbitrary: fc.tuple(fc.constant("deliver"), fc.nat()) },
);

type Step = typeof anyStep extends fc.Arbitrary<infer Value> ? Value : never;

const cards = fc.array(anyCard, { minLength: 12, maxLength: 24 });
const steps = fc.array(anyStep, { maxLength: 30, size: "max" });

const anyRun = fc.tuple(cards, steps, fc.infiniteStream(fc.nat()));
const settings = { seed: 20260101, numRuns: 200 };
const runs = fc.sample(anyRun, settings).map((run) => freeze(run));

/** So that no test can change what the next is given. */
function freeze<Value>(value: Value): Value {
  if (value instanceof Object && !(value instanceof fc.Stream)) Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

/** Making runs takes longer than checking them, so all tests share one set. It is made again only to shrink a failure. */
function forAllRuns(check: (cards: Card[], steps: Step[], choices: Iterator<number>) => void) {
  try {
    for (const [cards, steps, choices] of runs) check(cards, steps, fc.cloneIfNeeded(choices));
  } catch (error) {
    fc.assert(
      fc.property(anyRun, (run) => check(...run)),
      settings,
    );
    throw error;
  }
}

/** Leaves the slow matcher to values that are not plainly the same. */
function expectEqual(actual: unknown, expected: unknown) {
  if (!isDeepStrictEqual(actual, expected)) expect(actual).toEqual(expected);
}

interface Reads {
  view(): View;
  page(listId: number, cursor: string): CardPage;
}

const byColumn = (server: FakeBoard): Reads => ({
  view() {
    const view = viewOf(server.snapshot(), server.spec);
    return view.spec.lanes ? foldCards(view, [], server.lookUp([])) : view;
  },
  page: (columnId, cursor) => server.page(columnId, cursor),
});

/** A browser and a server with a network between them that delivers in any order. */
class Simulation {
  view: View;
  readonly inFlight: (() => void)[] = [];
  readonly unannounced: { ids: number[]; rev: number }[] = [];
  private readonly log: ChangedFrame[] = [];

  constructor(
    readonly server: FakeBoard,
    private readonly reads = byColumn(server),
  ) {
    this.view = reads.view();
  }

  /** Takes the steps, and then delivers all that is under way. */
  play(steps: Step[], choices: Iterator<number>) {
    const listIds = [...this.view.lists.keys()];
    for (const step of steps) {
      if (step[0] === "write") this.write(step[1]);
      else if (step[0] === "page") this.page(listIds[step[1] % listIds.length] ?? 0);
      else if (step.length === 2) this[step[0]](step[1]);
      else this[step[0]]();
    }
    while (this.unannounced.length > 0) this.announce();
    while (this.inFlight.length > 0) this.deliver(choices.next().value);
  }

  write(cards: Card[]) {
    for (const reply of this.server.commit(...cards)) this.send((view) => foldReply(view, reply));
    this.unannounced.push({ ids: cards.map((card) => card.id), rev: this.server.rev });
  }

  writeNothing(id: number) {
    const reply = this.server.current(id);
    if (reply) this.send((view) => foldReply(view, reply));
  }

  page(listId: number) {
    const cursor = this.view.lists.get(listId)?.more?.cursor;
    if (!cursor) return;
    const page = this.reads.page(listId, cursor);
    this.send((view) => foldPage(view, listId, cursor, page));
  }

  /** A frame's cards are read now, which may be several commits after its revision. */
  announce() {
    const next = this.unannounced.shift();
    if (!next) return;
    const frame = this.server.frame(next.ids, next.rev);
    this.inFlight.push(() => {
      this.log.push(frame);
      this.log.sort((a, b) => a.rev - b.rev);
      this.catchUp();
    });
  }

  reload() {
    const fresh = this.reads.view();
    this.inFlight.push(() => {
      this.view = foldReload(this.view, fresh);
      this.catchUp();
    });
  }

  deliver(choice: number) {
    this.inFlight.splice(choice % (this.inFlight.length || 1), 1)[0]?.();
  }

  private catchUp() {
    const changes = changesBetween(this.log, this.view.rev, this.view.rev) ?? [];
    if (changes.length === 0) return;
    if (!isFiltered(this.view.spec)) {
      this.view = changes.reduce(foldFrame, this.view);
      return;
    }
    const ids = [...changes.flatMap((frame) => frame.card_ids), ...unconfirmedIds(this.view)];
    const read = this.server.lookUp(ids);
    this.inFlight.push(() => {
      this.view = advancePast(foldCards(this.view, ids, read), changes);
      this.catchUp();
    });
  }

  private send(fold: (view: View) => View) {
    this.inFlight.push(() => {
      this.view = fold(this.view);
    });
  }
}

const bothWays = (...sorts: string[]) => sorts.flatMap((sort) => [sort, `-${sort}`]);
const sorts = ["manual", ...bothWays("due", "created", "updated", "title")];
const filters: ViewSpec[] = [
  {},
  { q: "a" },
  { label: ["1"] },
  { assignee: ["2", "none"] },
  { due: "week" },
  { parent: ["21"] },
  { lane: "label:1" },
  { lane: "assignee:none" },
  { lane: "parent:22" },
  { lane: "label:2", q: "a", assignee: ["1", "2"] },
  { lanes: "label" },
  { lanes: "parent", due: "any" },
];
/** The ways that a view is kept: from frames, by asking, and as a lane. Enough for a sort whose reverse meets every filter. */
const basicFilters: ViewSpec[] = [{}, { q: "a" }, { lane: "label:1" }];
const planningSorts = bothWays("priority", "start", "key", "estimate", ...fields.map(({ id }) => `field:${id}`));
const planningFilters: ViewSpec[] = [
  { priority: ["urgent", "none"] },
  { start: "past", not: ["start"] },
  { blocked: "true" },
  { state: "open", label: ["1"], not: ["label"] },
  { column: ["2"], q: "b", not: ["column", "q"] },
  { field: ["1:11", "1:none", "3:false"] },
  { field: ["2:22", "4:0"], not: ["field:2", "field:4"] },
  { lane: "priority:none" },
  { lane: "priority:low", blocked: "false" },
  { lane: "blocked:true" },
  { lane: "field:1:12" },
  { lane: "field:2:21" },
  { lane: "field:2:none" },
  { lane: "field:3:false" },
  { lanes: "priority" },
  { lanes: "blocked" },
  { lanes: "field:2", field: ["3:true"] },
  { lanes: "field:3" },
];
const specs = [
  ...sorts.flatMap((sort) => (sort.startsWith("-") ? basicFilters : filters).map((filter) => ({ ...filter, sort }))),
  // Each of these sorts runs on frames alone, and beside one of the filters.
  ...planningSorts.map((sort) => ({ sort })),
  ...planningFilters.map((filter, index) => ({ ...filter, sort: planningSorts[index] })),
];
const withoutRev = (cards: readonly Card[] = []) => cards.map(({ rev: _, ...card }) => card);

test.each(specs)("changes, replies and pages in any order fold to a fresh fetch: %j", (spec) => {
  forAllRuns((cards, steps, choices) => {
    const server = new FakeBoard(cards, spec, 2);
    const world = new Simulation(server);
    world.play(steps, choices);

    expect(world.view.rev).toBe(server.rev);
    const fresh = new Simulation(server).view;
    expectEqual(world.view.counts.byColumn, fresh.counts.byColumn);
    expectEqual(world.view.counts.byLane, fresh.counts.byLane);
    if (isFiltered(spec)) expectEqual(world.view.totals, fresh.totals);

    // As one list, it has no gaps however far it is read, and reading on reaches every card.
    const inColumns = columnIds.flatMap((id) => server.column(id));
    const whole = withoutRev((spec.sort ?? "manual") === "manual" ? inColumns : inColumns.sort(orderOf(world.view)));
    const reader = Object.assign(new Simulation(server), { view: world.view });
    for (let flat = flatten(reader.view); flat.more; flat = flatten(reader.view)) {
      expectEqual(withoutRev(flat.cards), whole.slice(0, flat.cards.length));
      reader.page(flat.more.after.column_id);
      reader.deliver(0);
    }
    expectEqual(withoutRev(flatten(reader.view).cards), whole);

    for (const id of columnIds) {
      const loaded = withoutRev(world.view.lists.get(id)?.cards);
      expectEqual(loaded, withoutRev(server.column(id)).slice(0, loaded.length));
      while (world.view.lists.get(id)?.more) {
        world.page(id);
        world.deliver(0);
      }
      expectEqual(withoutRev(world.view.lists.get(id)?.cards), withoutRev(server.column(id)));
    }
  });
});

const range = { from: today, to: "2026-03-13" };
const datesOf = (card: Card) => [card.start_date, card.due_date].filter((date) => date !== null).sort();
/** What the server puts in each list, and in what order, written apart from the arrangements. */
const datedLayouts = {
  calendar: {
    arrangement: byDueDay(range),
    lists: [range.from, range.to].map((day) => ({
      id: listIdOfDay(day),
      holds: (card: Card) => card.due_date === day,
    })),
    order: (a: Card, b: Card) => a.id - b.id,
  },
  timeline: {
    arrangement: byFirstDay({ from: today, to: today }, new FakeBoard([], {}, 2).snapshot().board),
    lists: [
      {
        id: timelineListId,
        holds: (card: Card) =>
          datesOf(card).length === 0
            ? card.child_count > 0 && card.column_id !== doneColumnId
            : datesOf(card).some((day) => day <= today) && datesOf(card).some((day) => day >= today),
      },
    ],
    order: (a: Card, b: Card) => (datesOf(a)[0] ?? "none").localeCompare(datesOf(b)[0] ?? "none") || a.id - b.id,
  },
};
const datedFilters: ViewSpec[] = [
  {},
  { q: "a" },
  { due: "week" },
  { start: "past", not: ["start"] },
  { field: ["1:11"], blocked: "false" },
];
const datedCases = (["calendar", "timeline"] as const).flatMap((name) =>
  datedFilters.map((spec) => [name, spec] as const),
);

test.each(datedCases)("the %s's lists fold to a fresh fetch too: %j", (name, spec) => {
  const { arrangement, lists, order } = datedLayouts[name];

  forAllRuns((cards, steps, choices) => {
    const server = new FakeBoard(cards, spec, 2);
    const whole = (listId: number) =>
      columnIds
        .flatMap((id) => server.column(id))
        .filter((card) => lists.some(({ id, holds }) => id === listId && holds(card)))
        .sort(order);
    const page = (listId: number, cursor?: string) => server.pageOf(whole(listId), order, cursor);
    const furtherIds = (listId: number) => (name === "calendar" ? whole(listId).slice(2) : []).map(({ id }) => id);
    const view = () =>
      datedViewOf(
        { rev: server.rev, pages: lists.map(({ id }) => [id, { ...page(id), further_ids: furtherIds(id) }]) },
        { spec, board: server.snapshot().board, arrangement },
      );
    const world = new Simulation(server, { view, page });
    world.play(steps, choices);

    expect(world.view.rev).toBe(server.rev);
    for (const { id } of lists) {
      const shown = () => shownLists(world.view, arrangement, []).get(id);
      for (;;) {
        expectEqual(withoutRev(shown()?.cards), withoutRev(whole(id)).slice(0, shown()?.cards.length));
        if (name === "calendar") expect(shown()?.count).toBe(whole(id).length);
        if (!world.view.lists.get(id)?.more) break;
        world.page(id);
        world.deliver(0);
      }
      expectEqual(withoutRev(shown()?.cards), withoutRev(whole(id)));
    }
  });
});
