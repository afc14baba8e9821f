import fc from "fast-check";
import { expect, test } from "vitest";
import type { ChangedFrame } from "@/api/socket/frames";
import type { Card, ViewSpec } from "@/api/types";
import { advancePast, changesBetween, foldFrame } from "./changes";
import { cardOf, columnIds, FakeBoard, fields, today } from "./fake-board";
import { flatten } from "./flat";
import { foldCards, foldPage, foldReload, foldReply, unconfirmedIds } from "./fold";
import { isFiltered, orderOf, type View, viewOf } from "./view";

// Few distinct values, so that ties and clashes on one card are common.
const anyId = fc.oneof(fc.integer({ min: 1, max: 2 }), fc.integer({ min: 1, max: 12 }));
const anyColumn = fc.constantFrom(...columnIds);
const anyCard = fc
  .record({
    id: anyId,
    column_id: fc.constantFrom(1, 1, 1, 2, 3),
    position: fc.nat(8),
    title: fc.constantFrom("a", "ab", "b", "éa", "😀a", "\uff5e"),
    due_date: fc.constantFrom(null, "2026-03-11", today, "2026-03-13"),
    start_date: fc.constantFrom(null, "2026-03-11", "2026-03-13"),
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
  fc.tuple(fc.constant("page"), anyColumn),
  { weight: 2, arbitrary: fc.tuple(fc.constant("announce")) },
  fc.tuple(fc.constant("reload")),
  { weight: 3, arbitrary: fc.tuple(fc.constant("deliver"), fc.nat()) },
);

/** A browser and a server with a network between them that delivers in any order. */
class Simulation {
  view: View;
  readonly inFlight: (() => void)[] = [];
  readonly unannounced: { ids: number[]; rev: number }[] = [];
  private readonly log: ChangedFrame[] = [];

  constructor(readonly server: FakeBoard) {
    this.view = this.read();
  }

  write(cards: Card[]) {
    for (const reply of this.server.commit(...cards)) this.send((view) => foldReply(view, reply));
    this.unannounced.push({ ids: cards.map((card) => card.id), rev: this.server.rev });
  }

  writeNothing(id: number) {
    const reply = this.server.current(id);
    if (reply) this.send((view) => foldReply(view, reply));
  }

  page(columnId: number) {
    const cursor = this.view.lists.get(columnId)?.more?.cursor;
    if (!cursor) return;
    const page = this.server.page(columnId, cursor);
    this.send((view) => foldPage(view, columnId, cursor, page));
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
    const fresh = this.read();
    this.inFlight.push(() => {
      this.view = foldReload(this.view, fresh);
      this.catchUp();
    });
  }

  deliver(choice: number) {
    this.inFlight.splice(choice % (this.inFlight.length || 1), 1)[0]?.();
  }

  private read(): View {
    const view = viewOf(this.server.snapshot(), this.server.spec);
    return view.spec.lanes ? foldCards(view, [], this.server.lookUp([])) : view;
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
  const cards = fc.array(anyCard, { minLength: 12, maxLength: 24 });
  const steps = fc.array(anyStep, { maxLength: 30, size: "max" });

  const converges = fc.property(cards, steps, fc.infiniteStream(fc.nat()), (cards, steps, choices) => {
    const server = new FakeBoard(cards, spec, 2);
    const world = new Simulation(server);
    for (const step of steps) {
      if (step[0] === "write") world.write(step[1]);
      else if (step.length === 2) world[step[0]](step[1]);
      else world[step[0]]();
    }
    while (world.unannounced.length > 0) world.announce();
    while (world.inFlight.length > 0) world.deliver(choices.next().value);

    expect(world.view.rev).toBe(server.rev);
    const fresh = new Simulation(server).view;
    expect(world.view.counts.byColumn).toEqual(fresh.counts.byColumn);
    expect(world.view.counts.byLane).toEqual(fresh.counts.byLane);
    if (isFiltered(spec)) expect(world.view.totals).toEqual(fresh.totals);

    // As one list, it has no gaps however far it is read, and reading on reaches every card.
    const inColumns = columnIds.flatMap((id) => server.column(id));
    const whole = withoutRev((spec.sort ?? "manual") === "manual" ? inColumns : inColumns.sort(orderOf(world.view)));
    const reader = Object.assign(new Simulation(server), { view: world.view });
    for (let flat = flatten(reader.view); flat.more; flat = flatten(reader.view)) {
      expect(withoutRev(flat.cards)).toEqual(whole.slice(0, flat.cards.length));
      reader.page(flat.more.after.column_id);
      reader.deliver(0);
    }
    expect(withoutRev(flatten(reader.view).cards)).toEqual(whole);

    for (const id of columnIds) {
      const loaded = withoutRev(world.view.lists.get(id)?.cards);
      expect(loaded).toEqual(withoutRev(server.column(id)).slice(0, loaded.length));
      while (world.view.lists.get(id)?.more) {
        world.page(id);
        world.deliver(0);
      }
      expect(withoutRev(world.view.lists.get(id)?.cards)).toEqual(withoutRev(server.column(id)));
    }
  });
  fc.assert(converges, { seed: 20260101, numRuns: 200 });
});
