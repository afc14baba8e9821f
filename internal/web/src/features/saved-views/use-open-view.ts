import { useNavigate } from "@tanstack/react-router";
import { useEffect, useEffectEvent, useRef } from "react";
import { searchOf } from "@/api/saved-views";
import type { SavedView, ViewSettings } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";

/** Equal for settings that show the same. Only a table's columns have an order. */
export function fingerprintOf(settings: ViewSettings): string {
  const given = Object.entries(settings).filter(([, value]) => value);
  const written = given.map(([name, value]) => [
    name,
    Array.isArray(value) && name !== "columns" ? value.toSorted() : value,
  ]);
  return JSON.stringify(written.sort());
}

export const incompleteNote = ({ board_id }: SavedView) =>
  board_id
    ? "This view named a label, member, column or field that has been removed, and opens without it."
    : "This view names a board or team that has been removed, or that you cannot see.";

/**
 * Returns what puts a view in the address, or with none clears it. Whatever is open over the page stays,
 * and so does the reader's place if the view replaces the one that they have.
 */
export function useShowView() {
  const navigate = useNavigate();
  return (view?: SavedView, { replace = false } = {}) =>
    void navigate({
      to: ".",
      search: ({ card, file, panel, date, collapsed, empty }) => ({
        ...(view && searchOf(view)),
        ...(replace && { date, collapsed, empty }),
        card,
        file,
        panel,
      }),
      replace,
    });
}

/** Says when the open view is incomplete, and follows others' changes to it unless the reader has made their own. */
export function useOpenView(view: SavedView | undefined, current: ViewSettings) {
  const show = useShowView();
  const last = useRef<SavedView>(undefined);

  const follow = useEffectEvent((before?: SavedView, now?: SavedView) => {
    if (!now) return;
    if (now.id !== before?.id) {
      if (now.incomplete) toast({ title: `“${now.name}” is incomplete`, detail: incompleteNote(now) });
      return;
    }
    const shown = fingerprintOf(current);
    if (shown === fingerprintOf(before.settings) && shown !== fingerprintOf(now.settings)) show(now, { replace: true });
  });

  useEffect(() => {
    follow(last.current, view);
    last.current = view;
  }, [view]);
}
