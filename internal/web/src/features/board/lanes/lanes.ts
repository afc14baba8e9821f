import type { LaneCounts, LaneId } from "@/api/cache/lanes";
import type { Board, LaneKind } from "@/api/types";

/**
 * Every swimlane that the board could show, in an order that does not change as cards move:
 * members and labels as the board lists them, parents from the oldest, and the cards with none last.
 */
export function lanesOf(board: Board, kind: LaneKind, counts: LaneCounts): LaneId[] {
  if (kind !== "parent") return [...(kind === "label" ? board.labels : board.members).map(({ id }) => id), null];
  return [...[...counts.keys()].filter((id) => id !== null).sort((a, b) => a - b), null];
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
