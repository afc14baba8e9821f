import { useQuery } from "@tanstack/react-query";
import { type FocusEvent, useCallback, useMemo, useState } from "react";
import { cardQuery } from "@/api/cards";
import type { Card } from "@/api/types";
import { overlays } from "@/ui/keyboard/commands";
import { isInEditor } from "./grid-keys";

/**
 * Keeps the row that is being edited where it is, even if a change sorts its card elsewhere or filters it out.
 * It goes to its place once the editor is left.
 */
export function useHeldRow(sorted: readonly Card[]) {
  const [held, setHeld] = useState<{ card: Card; index: number }>();
  const listed = held && sorted.find(({ id }) => id === held.card.id);
  // The view keeps no card that has left it, so such a card is followed as its dialog would follow it.
  const { data: followed } = useQuery({ ...cardQuery(held?.card.id ?? 0), enabled: held !== undefined && !listed });

  const cards = useMemo(() => {
    if (!held) return sorted;
    const isNewer = followed?.board_id === held.card.board_id && followed.rev >= held.card.rev;
    const card = listed ?? (isNewer ? followed : held.card);
    return sorted.filter((other) => other !== listed).toSpliced(held.index, 0, card);
  }, [sorted, held, listed, followed]);

  const onRowFocus = useCallback((event: FocusEvent, card: Card, index: number) => {
    setHeld(isInEditor(event) ? { card, index } : undefined);
  }, []);

  const onRowBlur = useCallback(({ currentTarget, relatedTarget }: FocusEvent) => {
    // With nothing to gain the focus, another window may be in front, and then the edit goes on later.
    const stays = relatedTarget
      ? currentTarget.contains(relatedTarget) || relatedTarget.closest(overlays)
      : !document.hasFocus() || document.querySelector(overlays);
    if (!stays) setHeld(undefined);
  }, []);

  return { cards, holding: held !== undefined, onRowFocus, onRowBlur };
}
