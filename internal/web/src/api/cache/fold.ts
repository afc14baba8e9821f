import type { Card, CardPage, CardSet, CardSetWithLanes } from "@/api/types";
import { isInLane, laneCountsOf, parseLane } from "./lanes";
import {
  type CardEntry,
  type Counts,
  entryOf,
  isFiltered,
  type List,
  moreAfter,
  orderOf,
  supersedes,
  type View,
} from "./view";

type Read = CardSet & Partial<CardSetWithLanes>;

/**
 * Folds in a read of the cards named by `ids`. One that is absent from it has left the view.
 * The read covers every swimlane, and a lane's view takes its own part.
 */
export function foldCards(view: View, ids: readonly number[], read: Read): View {
  const { rev, cards } = read;
  // A reload keeps no entry for the cards that it left out, so nothing would overrule an older read of them.
  if (rev < view.snapshotRev) return view;

  const seen = new Map<number, CardEntry>(ids.map((id) => [id, { rev, source: "read", card: null }]));
  for (const card of cards) if (isInLane(card, view)) seen.set(...entryOf(card));
  return withCounts(withEntries(view, seen), { rev, source: "read", ...countsIn(read, view) });
}

function countsIn({ counts, lane_counts = [] }: Read, { spec }: View): Pick<Counts, "byColumn" | "byLane"> {
  if (!spec.lane) return { byColumn: counts, byLane: spec.lanes ? laneCountsOf(lane_counts) : undefined };
  const { id } = parseLane(spec.lane);
  const own = laneCountsOf(lane_counts.filter(({ lane }) => lane === spec.lane)).get(id);
  return { byColumn: { ...Object.fromEntries(Object.keys(counts).map((columnId) => [columnId, 0])), ...own } };
}

/** Records that the changes after `from` and up to `rev` are in, unless that would skip some. */
export function advance(view: View, { from, rev }: { from: number; rev: number }): View {
  return from <= view.rev && rev > view.rev ? { ...view, rev } : view;
}

/** Folds in a write's reply. `arrived` says that the write put the card on the board, so no count has it yet. */
export function foldReply(view: View, card: Card, arrived = false): View {
  const cached = view.cardEntries.get(card.id);
  const left = card.archived_at || !isInLane(card, view);
  const entry: CardEntry = { rev: card.rev, source: "reply", card: left ? null : card };
  if (card.rev <= view.rev || !supersedes(entry, cached)) return view;
  // Only the server can say that a card has come to match a filter.
  if (isFiltered(view.spec) && !cached?.card) return view;

  const from = cached || arrived ? cached?.card?.column_id : card.column_id;
  const byColumn = recount(view.counts.byColumn, from, entry.card?.column_id);
  const counts: Counts = { ...view.counts, rev: card.rev, source: "reply", byColumn };
  return withCounts(withEntries(view, new Map([[card.id, entry]])), counts);
}

/** Folds in the page that was asked for with `cursor`, unless a reload has overtaken it. */
export function foldPage(view: View, listId: number, cursor: string, page: CardPage): View {
  if (view.lists.get(listId)?.more?.cursor !== cursor || page.rev < view.snapshotRev) return view;

  const next = withEntries(view, new Map(page.cards.map(entryOf)));
  const known = [...next.cardEntries.values()].flatMap(({ card }) => (isInList(view, card, listId) ? [card] : []));
  return { ...next, lists: new Map(next.lists).set(listId, listOf(view, known, moreAfter(page))) };
}

/** Carries into a reloaded view whatever was learned while the reload was in flight. */
export function foldReload(previous: View | undefined, fresh: View): View {
  // Revisions only run backwards after a failover or a restore, and then nothing held is worth keeping.
  if (!previous || previous.rev > fresh.rev) return fresh;
  const newer = new Map([...previous.cardEntries].filter(([, { rev }]) => rev > fresh.rev));
  const view = withEntries(fresh, newer);
  return previous.counts.rev > fresh.counts.rev ? { ...view, counts: previous.counts } : view;
}

/** The cards known only from a write's reply, which a filtered view has yet to ask about. */
export function unconfirmedIds(view: View): number[] {
  return [...view.cardEntries].flatMap(([id, { source }]) => (source === "reply" ? [id] : []));
}

export function recount(counts: Counts["byColumn"], from?: number, to?: number): Counts["byColumn"] {
  const next = { ...counts };
  if (from !== undefined) next[from] = (next[from] ?? 1) - 1;
  if (to !== undefined) next[to] = (next[to] ?? 0) + 1;
  return next;
}

function withCounts(view: View, counts: Counts): View {
  return supersedes(counts, view.counts) ? { ...view, counts } : view;
}

/** Takes each card out and puts it back where it now sorts. Lists that no card touches keep their identity. */
function withEntries(view: View, offered: ReadonlyMap<number, CardEntry>): View {
  const taken = new Map([...offered].filter(([id, entry]) => supersedes(entry, view.cardEntries.get(id))));
  const lists = new Map(view.lists);
  for (const [listId, list] of view.lists) {
    const kept = list.cards.filter((card) => !taken.has(card.id));
    const added = [...taken.values()].flatMap(({ card }) => (isInList(view, card, listId) ? [card] : []));
    if (added.length > 0 || kept.length < list.cards.length) {
      lists.set(listId, listOf(view, [...kept, ...added], list.more));
    }
  }
  return { ...view, lists, cardEntries: new Map([...view.cardEntries, ...taken]) };
}

const isInList = ({ arrangement }: View, card: Card | null, listId: number): card is Card =>
  card !== null && (arrangement ? arrangement.listIdOf(card) : card.column_id) === listId;

/** A card that sorts past the cursor waits for its page. */
function listOf(view: View, cards: Card[], more: List["more"]): List {
  const order = view.arrangement?.order ?? orderOf(view);
  return { cards: cards.filter((card) => !more || order(card, more.after) <= 0).sort(order), more };
}
