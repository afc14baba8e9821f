import type { ChangedFrame } from "@/api/socket/frames";
import { advance, foldCards } from "./fold";
import type { View } from "./view";

/** The frames that lead from revision `from` to `to`, or null where the log has a hole. */
export function changesBetween(log: readonly ChangedFrame[], from: number, to: number): ChangedFrame[] | null {
  const changes: ChangedFrame[] = [];
  let reached = from;
  for (const frame of log) {
    if (frame.rev <= reached) continue;
    if (frame.from > reached) return null;
    changes.push(frame);
    reached = frame.rev;
  }
  return reached >= to ? changes : null;
}

/** Folds a frame's own cards into an unfiltered view. */
export function foldFrame(view: View, frame: ChangedFrame): View {
  const cards = frame.cards ?? [];
  // The cards and counts were read together, which may have been later than the frame's revision.
  const rev = cards[0]?.rev ?? frame.rev;
  const counts = frame.counts ?? view.counts.byColumn;
  return advance(foldCards(view, frame.card_ids, { rev, cards, counts }), frame);
}

/** Moves a filtered view past these frames, once it has asked about their cards. */
export function advancePast(view: View, frames: readonly ChangedFrame[]): View {
  return frames.reduce((passed, frame) => {
    const next = advance(passed, frame);
    return next === passed ? passed : { ...next, totals: frame.counts ?? next.totals };
  }, view);
}
