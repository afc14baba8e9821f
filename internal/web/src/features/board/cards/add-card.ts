import { moveCards } from "@/api/batch";
import { parseLane } from "@/api/cache/lanes";
import { hasFilters } from "@/api/cache/view";
import { createCard } from "@/api/cards";
import { recheck } from "@/api/live/moves";
import { heldView } from "@/api/live/views";
import type { Anchor, Card, Column, ViewSpec } from "@/api/types";
import { attempt, toast } from "@/ui/overlays/toasts";

interface Place {
  column: Column;
  spec: ViewSpec;
  anchor: Anchor;
}

/** Adds a card to a column, and to the swimlane if there is one. If the card is not then in sight, a toast says where it is. */
export async function addCard(title: string, place: Place, onOpenCard: (id: number) => void): Promise<void> {
  const { column, spec, anchor } = place;
  const lane = spec.lane ? parseLane(spec.lane) : undefined;
  const parent_id = lane?.kind === "parent" ? (lane.id ?? undefined) : undefined;
  const card = await createCard(column, { title, parent_id, ...anchor });

  // The card exists by now, so a failure must not hand its title back to be added again.
  attempt(`#${card.number} was added, but not to that lane`, async () => {
    if (lane?.id && !parent_id) {
      await moveCards(card.board_id, [
        { card, columnId: column.id, anchor: {}, lane: { kind: lane.kind, from: null, to: lane.id } },
      ]);
    } else if (lane || hasFilters(spec)) await recheck(card.board_id, [card.id]);

    const where = whereabouts(card, place);
    if (where) toast({ title: `#${card.number} ${where}`, action: { label: "Open", run: () => onOpenCard(card.id) } });
  });
}

function whereabouts({ id, board_id }: Card, { column, spec }: Place): string | undefined {
  const view = heldView(board_id, spec);
  if (view?.lists.get(column.id)?.cards.some((card) => card.id === id)) return undefined;
  if (hasFilters(spec) && !view?.sightings.get(id)?.card) return `is in ${column.name}, hidden by the filters`;
  return (spec.sort ?? "manual") === "manual" ? `is at the end of ${column.name}` : `is further down ${column.name}`;
}
