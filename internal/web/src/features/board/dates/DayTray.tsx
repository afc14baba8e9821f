import { canEdit } from "@/api/boards";
import { listIdOfDay } from "@/api/cache/dated";
import type { DatedCards } from "@/api/live/dated-views";
import type { ViewSpec } from "@/api/types";
import { DayComposer } from "./DayComposer";
import { dayName } from "./date-words";
import { Tray, type TrayProps } from "./Tray";

interface Props extends TrayProps {
  date: string;
  adding: boolean;
  spec: ViewSpec;
  dated: DatedCards;
}

/** All the cards of a day, and a field that adds more. */
export function DayTray({ date, adding, spec, dated, ...tray }: Props) {
  const listId = listIdOfDay(date);
  return (
    <Tray
      {...tray}
      title={dayName(date)}
      cards={dated.lists?.get(listId)?.cards ?? []}
      more={dated.moreOf(listId)}
      empty={<p>No card is due on this day.</p>}
    >
      {adding && canEdit(tray.board) && <DayComposer {...tray} date={date} spec={spec} />}
    </Tray>
  );
}
