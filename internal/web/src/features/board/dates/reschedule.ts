import type { Dates } from "@/api/cache/dated";
import { editCard } from "@/api/cards";
import { api, byId } from "@/api/client";
import { editAtOnce, whilePending } from "@/api/live/edits";
import { useUnconfirmed } from "@/api/outcome";
import { unwrap } from "@/api/problem";
import type { Card } from "@/api/types";
import { attemptUndoable } from "@/ui/overlays/undo";
import { describeDates } from "./date-words";
import { follow } from "./focus";
import { changedDates } from "./new-dates";

/** Gives a card new dates at once, and offers to undo that. */
export function reschedule(card: Card, dates: Dates, today: string) {
  const after = changedDates(card, dates);
  if (Object.keys(after).length === 0) return;
  const before = changedDates(dates, { start_date: card.start_date, due_date: card.due_date });

  async function restore() {
    const now = await unwrap(api.GET("/api/v1/cards/{id}", byId(card.id)));
    if (Object.keys(changedDates(now, after)).length > 0) throw new Error(`${card.key}’s dates have changed since.`);
    return editCard(card.id, before);
  }

  follow(card);
  attemptUndoable({
    cards: [card],
    verb: "moved",
    where: `(${describeDates(dates, today)})`,
    start: () => ({
      shownAtOnce: useUnconfirmed.getState() === 0,
      done: editAtOnce(card, after),
      reverse: () => whilePending(card.board_id, [card.id], before, restore),
    }),
  });
}
