import { fieldNamed, type LaneCounts, type LaneId } from "@/api/cache/lanes";
import type { Board, LaneKind } from "@/api/types";
import { priorities } from "@/ui/display/Priority";

/**
 * Every swimlane that the board could show, in an order that does not change as cards move: members, labels and
 * options as the board lists them, parents from the oldest, priorities from the highest, and the cards with none last.
 */
export function lanesOf(board: Board, kind: LaneKind, counts: LaneCounts): LaneId[] {
  const field = fieldNamed(board, kind);
  if (kind === "blocked" || field?.type === "checkbox") return ["true", "false"];
  if (kind === "priority") return [...priorities.map(({ value }) => value), null];
  if (kind === "parent")
    return [...[...counts.keys()].filter((id) => typeof id === "number").sort((a, b) => a - b), null];
  const things = { label: board.labels, assignee: board.members }[kind] ?? field?.options ?? [];
  return [...things.map(({ id }) => id), null];
}

const headerHeight = 36;
const rowHeight = 84;
/**
 * A lane's greatest height as a share of the window's, as in swimlanes.css. Past it, its columns scroll on their own.
 */
const tallestShare = 0.6;
const footerHeight = 44;

export const estimatedListHeight = (cards: number) => Math.min(cards * rowHeight, innerHeight * tallestShare);

/** Close enough that the lanes below hardly shift when this one loads. */
export const estimatedLaneHeight = (byColumn: Readonly<Record<number, number>> = {}, collapsed: boolean) =>
  headerHeight + (collapsed ? 0 : estimatedListHeight(Math.max(0, ...Object.values(byColumn))) + footerHeight);
