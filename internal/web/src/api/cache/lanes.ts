import { isBlocked } from "@/api/card-facts";
import { fieldIdIn } from "@/api/filter";
import type { Board, Card, CardSetWithLanes, LaneKind, ViewSpec } from "@/api/types";

/**
 * The id of a label, a user, a parent card or an option; a priority; "true" or "false" for blocked and for a checkbox.
 * Null for the lane of the cards that have none.
 */
export type LaneId = number | "urgent" | "high" | "medium" | "low" | "true" | "false" | null;

/** By lane, then by column id. A lane with no cards is absent. */
export type LaneCounts = ReadonlyMap<LaneId, Readonly<Record<number, number>>>;

/** What dragging a card from one swimlane to another does: it loses the one, and gains the other. */
export interface LaneChange {
  readonly kind: LaneKind;
  readonly from: LaneId;
  readonly to: LaneId;
}

type Fields = Pick<Board, "fields">;

/** A lane as the API's `lane` filter names it. */
export const laneName = (kind: LaneKind, id: LaneId) => `${kind}:${id ?? "none"}`;

export function parseLane(name: string): { kind: LaneKind; id: LaneId } {
  const colon = name.lastIndexOf(":");
  const id = name.slice(colon + 1);
  return { kind: name.slice(0, colon), id: id === "none" ? null : Number(id) || (id as LaneId) };
}

export function laneChange(from: string | undefined, to: string | undefined): LaneChange | undefined {
  if (!from || !to || from === to) return undefined;
  return { kind: parseLane(to).kind, from: parseLane(from).id, to: parseLane(to).id };
}

/** The API takes ids in `from` and `to`, and a word in `value`. */
export const laneRequest = ({ kind, from, to }: LaneChange) =>
  typeof to === "string" ? { kind, value: to } : { kind, from: typeof from === "string" ? null : from, to };

export const laneKindOf = ({ lanes, lane }: ViewSpec) => (lane ? parseLane(lane).kind : lanes);

/** The custom field that a filter, a sort or lanes name, if they name one. */
export const fieldNamed = ({ fields }: Fields, name: string | undefined) =>
  fields.find(({ id }) => id === fieldIdIn(name));

/** Unlike the other filters, a lane follows from the card's own fields. */
export function isInLane(card: Card, { spec: { lane }, board }: { spec: ViewSpec; board: Fields }): boolean {
  if (!lane) return true;
  const { kind, id } = parseLane(lane);
  return lanesOfCard(card, kind, board).includes(id);
}

export function lanesOfCard(card: Card, kind: LaneKind, board: Fields): LaneId[] {
  if (kind === "parent") return [card.parent_id];
  if (kind === "priority") return [card.priority as LaneId];
  if (kind === "blocked") return [`${isBlocked(card)}`];
  const field = fieldNamed(board, kind);
  const value = field && card.fields[field.id];
  if (field?.type === "checkbox") return [`${value === true}`];
  const chosen = field?.options.filter(({ name }) => [value].flat().includes(name)).map(({ id }) => id);
  const ids = { label: card.label_ids, assignee: card.assignee_ids }[kind] ?? chosen ?? [];
  return ids.length > 0 ? ids : [null];
}

/** What a drag of several cards does to one of them. One from a third lane leaves that, if it is the card's only lane. */
export function changeFor(card: Card, drag: LaneChange | undefined, board: Fields): LaneChange | undefined {
  if (!drag) return undefined;
  const [first = null, ...others] = lanesOfCard(card, drag.kind, board);
  if (first === drag.from || others.includes(drag.from)) return drag;
  if (first === drag.to || others.includes(drag.to)) return undefined;
  return { ...drag, from: others.length === 0 ? first : null };
}

export function withLaneChange(card: Card, change: LaneChange | undefined, board: Fields): Card {
  if (!change) return card;
  const { kind, from, to } = change;
  if (kind === "parent") return { ...card, parent_id: to as number | null };
  if (kind === "priority") return { ...card, priority: to as Card["priority"] };
  if (kind === "blocked") return { ...card, blocked: to === "true" };

  const kept = lanesOfCard(card, kind, board).filter((id) => id !== from && id !== to);
  const ids = [...kept, to].filter((id) => typeof id === "number");
  if (kind === "label" || kind === "assignee") return { ...card, [`${kind}_ids`]: ids };

  const field = fieldNamed(board, kind);
  if (!field) return card;
  const names = field.options
    .filter(({ id }) => (field.type === "select" ? id === to : ids.includes(id)))
    .map(({ name }) => name);
  const value =
    field.type === "checkbox" ? to === "true" : field.type === "select" || names.length === 0 ? names[0] : names;
  return { ...card, fields: { ...card.fields, [field.id]: value } };
}

export function laneCountsOf(cells: CardSetWithLanes["lane_counts"]): LaneCounts {
  const lanes = new Map<LaneId, Record<number, number>>();
  for (const { lane, column_id, count } of cells) {
    const { id } = parseLane(lane);
    lanes.set(id, { ...lanes.get(id), [column_id]: count });
  }
  return lanes;
}
