import { canEdit } from "@/api/boards";
import { listIdOfDay } from "@/api/cache/dated";
import type { DatedCards } from "@/api/live/dated-views";
import type { ViewSpec } from "@/api/types";
import { Composer } from "@/features/board/cards/Composer";
import { dayName } from "./date-words";
import { Tray, type TrayProps } from "./Tray";

interface Props extends TrayProps {
  date: string;
  adding: boolean;
  spec: ViewSpec;
  dated: DatedCards;
}

/** All the cards of a day, and a field that adds more to the first column for new work. */
export function DayTray({ date, adding, spec, dated, ...tray }: Props) {
  const { board, onOpenCard, onClose } = tray;
  const column = board.columns.find(({ kind }) => kind === "todo") ?? board.columns[0];
  const listId = listIdOfDay(date);
  return (
    <Tray
      {...tray}
      title={dayName(date)}
      cards={dated.lists?.get(listId)?.cards ?? []}
      more={dated.moreOf(listId)}
      empty={<p>No card is due on this day.</p>}
    >
      {adding && column && canEdit(board) && (
        <>
          <p>New cards go to {column.name}.</p>
          <Composer
            board={board}
            column={column}
            spec={spec}
            end="bottom"
            dueDate={date}
            onOpenCard={onOpenCard}
            onClose={onClose}
          />
        </>
      )}
    </Tray>
  );
}
