import { useMemo } from "react";
import type { ShownView } from "@/api/cache/pending";
import { withValues } from "@/api/filter";
import { useFlatList } from "@/api/live/flat-list";
import { useView } from "@/api/live/use-board";
import { Loaded } from "@/ui/layout/states";
import { Tray, type TrayProps } from "./Tray";

/** The unfinished cards that pass the page's filters and have no due date, in the board's order. */
export function UnscheduledTray({ view: page, ...tray }: TrayProps & { view: ShownView }) {
  const { view, error, refetch } = useView(page.board.id, { ...withValues(page.spec, "due", []), due: "none" });
  const unfinished = useMemo(() => {
    const open = page.board.columns.filter(({ kind }) => kind === "todo" || kind === "doing");
    const lists = [...(view?.lists ?? [])].filter(([columnId]) => open.some(({ id }) => id === columnId));
    return { ...(view ?? page), lists: new Map(lists) };
  }, [view, page]);
  const { cards, more } = useFlatList(unfinished);

  return (
    <Tray
      {...tray}
      title="No due date"
      cards={cards.filter((card) => card.due_date === null)}
      more={more}
      empty={<Loaded query={{ data: view, error, refetch }}>{() => <p>No unfinished card is without one.</p>}</Loaded>}
    />
  );
}
