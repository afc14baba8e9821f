import type { Board, Card } from "./types";

/** In the board's order, so that every card lists them alike. */
export const labelsOf = (card: Card, board: Board) => board.labels.filter(({ id }) => card.label_ids.includes(id));

const assigneesOf = (card: Card, board: Board) => board.members.filter(({ id }) => card.assignee_ids.includes(id));

/** The members, and then the imported names that have no account. */
export const shownAssignees = (card: Card, board: Board): { id?: number; name: string }[] => [
  ...assigneesOf(card, board),
  ...[...new Set(card.old_assignees)].map((name) => ({ name })),
];

/** Whether no more work is expected on it. */
export function isFinished(card: Card, board: Board): boolean {
  const kind = board.columns.find(({ id }) => id === card.column_id)?.kind;
  return card.archived_at !== null || kind === "done" || kind === "dropped";
}

/** Marked as blocked, or waiting for another card: what the Blocked filter finds. */
export const isBlocked = (card: Pick<Card, "blocked" | "open_blockers">) => card.blocked || card.open_blockers > 0;
