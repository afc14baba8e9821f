import { create } from "zustand";
import { postEdits } from "@/api/batch";
import type { CardEdit, PendingEdit } from "@/api/cache/flat";
import { isFiltered } from "@/api/cache/view";
import { editCard } from "@/api/cards";
import type { Card } from "@/api/types";
import { recheck } from "./moves";
import { enqueueWrite } from "./queue";
import { loadedViews } from "./views";

/** Our edits that the server has not answered, oldest first. */
export const usePendingEdits = create<{ edits: readonly PendingEdit[] }>(() => ({ edits: [] }));

/** Shows an edit at once in every flat list, and queues its write. A refusal takes back only this edit. */
export const editAtOnce = (card: Card, edit: CardEdit) =>
  whilePending(card.board_id, [card.id], edit, () => editCard(card.id, edit));

/** The same for several cards, in one transaction. */
export function editManyAtOnce(boardId: number, cards: readonly Card[], edit: CardEdit) {
  const card_ids = cards.map(({ id }) => id);
  return whilePending(boardId, card_ids, edit, () => postEdits(boardId, { card_ids, ...edit }));
}

export async function whilePending<Reply>(boardId: number, ids: number[], edit: CardEdit, write: () => Promise<Reply>) {
  const ours = { cardIds: new Set(ids), edit };
  usePendingEdits.setState(({ edits }) => ({ edits: [...edits, ours] }));
  try {
    const reply = await enqueueWrite(boardId, write);
    // Only a read can bring a card into a filtered view, or take it out.
    if (loadedViews(boardId).some(({ spec }) => isFiltered(spec))) void recheck(boardId, ids);
    return reply;
  } finally {
    usePendingEdits.setState(({ edits }) => ({ edits: edits.filter((other) => other !== ours) }));
  }
}
