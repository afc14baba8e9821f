import { moveCards } from "@/api/batch";
import { parseLane } from "@/api/cache/lanes";
import { hasFilters } from "@/api/cache/view";
import { type NewCard, postCard } from "@/api/cards";
import { recheck } from "@/api/live/moves";
import { enqueueWrite } from "@/api/live/queue";
import { cachedView } from "@/api/live/views";
import type { Anchor, Card, Column, ViewSpec } from "@/api/types";
import { counted } from "@/ui/display/format";
import { attempt, dismissToast, toast, useToasts } from "@/ui/overlays/toasts";

export type End = "top" | "bottom";

interface Place {
  column: Column;
  spec: ViewSpec;
  end: End;
  dueDate?: string;
  /** The ids of the cards added since the field was opened, which this one joins. */
  added: number[];
  /** Called once the view knows whether it has the card. */
  onAdded?(card: Card): void;
}

/** Adds a card to a column, and to the swimlane if there is one. If the card is not then in sight, a toast says where it is. */
export async function addCard(fields: NewCard, place: Place, onOpenCard: (id: number) => void): Promise<void> {
  const { column, spec, added } = place;
  const lane = spec.lane ? parseLane(spec.lane) : undefined;
  const parent_id = lane?.kind === "parent" && typeof lane.id === "number" ? lane.id : undefined;
  const overruled = lane?.kind === "priority" && Boolean(fields.priority);
  const card = await enqueueWrite(column.board_id, async () => {
    const due_date = fields.due_date ?? place.dueDate;
    const created = await postCard(column, { ...fields, due_date, parent_id, ...anchorFor(place) });
    added.push(created.id);
    return created;
  });

  // The card exists by now, so a failure must not hand its title back to be added again.
  attempt(`${card.key} was added, but not to that lane`, async () => {
    if (lane?.id && !parent_id && !overruled) {
      await moveCards(card.board_id, [
        { card, columnId: column.id, anchor: {}, lane: { kind: lane.kind, from: null, to: lane.id } },
      ]);
    } else if (lane || hasFilters(spec)) await recheck(card.board_id, [card.id]);

    place.onAdded?.(card);
    const where = whereIfUnseen(card, place);
    if (where) tellWhere(card, where, onOpenCard);
  });
}

let told = { toastId: 0, where: "", cards: 0, last: { id: 0, key: "" } };

/** The cards of a pasted list share one toast. It names the last, in whatever order their reads are answered. */
function tellWhere(card: Card, where: string, onOpenCard: (id: number) => void) {
  const joins = told.where === where && useToasts.getState().toasts.some((shown) => shown.id === told.toastId);
  const earlier = joins ? told.cards : 0;
  const last = joins && told.last.id > card.id ? told.last : card;
  if (joins) dismissToast(told.toastId);
  const toastId = toast({
    title: `${last.key} ${where}`,
    detail: joins ? `Like ${counted(earlier, "card")} before it` : undefined,
    action: { label: "Open", run: () => onOpenCard(last.id) },
  });
  told = { toastId, where, cards: earlier + 1, last };
}

/** At either end, cards stand in the order in which they were typed. */
function anchorFor({ column, spec, end, added }: Place): Anchor {
  if (end === "bottom") return {};
  const cards = cachedView(column.board_id, spec)?.lists.get(column.id)?.cards ?? [];
  return { before_id: cards.find(({ id }) => !added.includes(id))?.id };
}

function whereIfUnseen({ id, board_id }: Card, { column, spec }: Place): string | undefined {
  const view = cachedView(board_id, spec);
  if (view?.lists.get(column.id)?.cards.some((card) => card.id === id)) return undefined;
  if (spec.lane && !hasFilters(spec) && !view?.cardEntries.get(id)?.card) return "is in another lane";
  if (hasFilters(spec) && !view?.cardEntries.get(id)?.card) return `is in ${column.name}, hidden by the filters`;
  return (spec.sort ?? "manual") === "manual" ? `is at the end of ${column.name}` : `is further down ${column.name}`;
}
