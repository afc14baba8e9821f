import type { Card, CardSetWithLanes, LaneKind, ViewSpec } from "@/api/types";

/** A label, a user or a parent card; null for the lane of the cards that have none. */
export type LaneId = number | null;

/** By lane, then by column id. A lane with no cards is absent. */
export type LaneCounts = ReadonlyMap<LaneId, Readonly<Record<number, number>>>;

/** What dragging a card from one swimlane to another does: it loses the one, and gains the other. */
export interface LaneChange {
  readonly kind: LaneKind;
  readonly from: LaneId;
  readonly to: LaneId;
}

/** A lane as the API's `lane` filter names it. */
export const laneName = (kind: LaneKind, id: LaneId) => `${kind}:${id ?? "none"}`;

export function parseLane(name: string): { kind: LaneKind; id: LaneId } {
  const [kind, id] = name.split(":");
  return { kind: kind as LaneKind, id: id === "none" ? null : Number(id) };
}

export function laneChange(from: string | undefined, to: string | undefined): LaneChange | undefined {
  if (!from || !to || from === to) return undefined;
  return { kind: parseLane(to).kind, from: parseLane(from).id, to: parseLane(to).id };
}

export const laneKindOf = ({ lanes, lane }: ViewSpec) => (lane ? parseLane(lane).kind : lanes);

/** Unlike the other filters, a lane follows from the card's own fields. */
export function isInLane(card: Card, { lane }: ViewSpec): boolean {
  if (!lane) return true;
  const { kind, id } = parseLane(lane);
  return lanesOfCard(card, kind).includes(id);
}

export function lanesOfCard(card: Card, kind: LaneKind): LaneId[] {
  const ids = { parent: [card.parent_id], label: card.label_ids, assignee: card.assignee_ids }[kind];
  return ids.length > 0 ? ids : [null];
}

/** What a drag of several cards does to one of them. One from a third lane leaves that, if it is the card's only lane. */
export function changeFor(card: Card, drag: LaneChange | undefined): LaneChange | undefined {
  if (!drag) return undefined;
  const [first = null, ...others] = lanesOfCard(card, drag.kind);
  if (first === drag.from || others.includes(drag.from)) return drag;
  if (first === drag.to || others.includes(drag.to)) return undefined;
  return { ...drag, from: others.length === 0 ? first : null };
}

export function withLaneChange(card: Card, change: LaneChange | undefined): Card {
  if (!change) return card;
  const { kind, from, to } = change;
  if (kind === "parent") return { ...card, parent_id: to };
  const field = kind === "label" ? "label_ids" : "assignee_ids";
  const kept = card[field].filter((id) => id !== from && id !== to);
  return { ...card, [field]: to === null ? kept : [...kept, to] };
}

export function laneCountsOf(cells: CardSetWithLanes["lane_counts"]): LaneCounts {
  const lanes = new Map<LaneId, Record<number, number>>();
  for (const { lane_id, column_id, count } of cells) lanes.set(lane_id, { ...lanes.get(lane_id), [column_id]: count });
  return lanes;
}
