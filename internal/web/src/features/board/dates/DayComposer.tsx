import type { ViewSpec } from "@/api/types";
import { Composer } from "@/features/board/cards/Composer";
import type { TrayProps } from "./Tray";

/** Adds cards that are due on a day, to the first column for new work. */
export function DayComposer({ date, board, spec, onOpenCard, onClose }: TrayProps & { date: string; spec: ViewSpec }) {
  const column = board.columns.find(({ kind }) => kind === "todo") ?? board.columns[0];
  if (!column) return null;
  return (
    <>
      <p>New cards go to {column.name}.</p>
      <Composer {...{ board, column, spec, onOpenCard, onClose }} end="bottom" dueDate={date} />
    </>
  );
}
