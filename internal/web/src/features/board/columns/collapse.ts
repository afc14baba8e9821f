import { flushSync } from "react-dom";
import { changeScreen, useScreenSetting } from "@/api/screen-settings";
import { drawnLists } from "@/features/board/cards/drawn-lists";
import { focusedPlace, focusPlace } from "@/features/board/keyboard/cursor";

export const useCollapsed = (columnId: number) =>
  useScreenSetting(({ collapsedColumns }) => collapsedColumns.includes(columnId));

/** Collapses or expands a column, and leaves the focus on it. */
export function toggleColumn(columnId: number) {
  const lane = focusedPlace()?.list.lane;
  flushSync(() =>
    changeScreen(({ collapsedColumns: ids }) => ({
      collapsedColumns: ids.includes(columnId) ? ids.filter((id) => id !== columnId) : [...ids, columnId],
    })),
  );
  const lists = drawnLists().filter((list) => list.columnId === columnId);
  const list = lists.find((other) => other.lane === lane) ?? lists[0];
  if (list) focusPlace({ list, index: 0 }, { scroll: false });
}
