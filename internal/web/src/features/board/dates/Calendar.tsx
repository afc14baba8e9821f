import { Plus } from "lucide-react";
import { useMemo, useState } from "react";
import { canEdit } from "@/api/boards";
import { listIdOfDay, overlaps } from "@/api/cache/dated";
import { calendarSource, useDatedView } from "@/api/live/dated-views";
import type { LayoutProps } from "@/features/board/layout-props";
import { useCommands } from "@/ui/keyboard/commands";
import { CalendarDay } from "./CalendarDay";
import { DatesFrame } from "./DatesFrame";
import { DayTray } from "./DayTray";
import { monthName, weekdayName } from "./date-words";
import { focusedStop, useFocus } from "./focus";
import { add, divide, monthAround, onlyDay, startOf } from "./periods";
import "./calendar.css";

/** A month, with each card on the day that it is due. On a narrow screen the days are a list. */
export function Calendar({ view, period, onPeriod, onOpenCard }: LayoutProps) {
  const { board } = view;
  const month = startOf("month", period.date ?? board.today);
  const range = useMemo(() => monthAround(month), [month]);
  const days = useMemo(() => divide(range, "day").map(({ from }) => from), [range]);
  const moved = useFocus((focus) => focus.moved);
  const dated = useDatedView(view, calendarSource, range, moved);
  const [open, choose] = useState<{ date: string; adding: boolean }>();
  const close = () => choose(undefined);
  if (open && !days.includes(open.date)) close();
  const entry = startOf("month", board.today) === month ? board.today : month;

  useCommands([
    {
      name: "Add a card",
      icon: Plus,
      shortcut: "add",
      when: () => canEdit(board),
      run: () =>
        choose({ date: focusedStop()?.closest<HTMLElement>("[data-day]")?.dataset.day ?? entry, adding: true }),
    },
  ]);

  return (
    <DatesFrame
      view={view}
      title={monthName(month)}
      dated={dated}
      onOpenCard={onOpenCard}
      onGoTo={(date) => onPeriod({ date })}
      step={(direction) => add("month", month, direction)}
      whereToSee={({ due_date }) => (due_date && !overlaps(range, onlyDay(due_date)) ? due_date : undefined)}
      tray={
        open && {
          close,
          draw: (tray) => (
            <DayTray key={open.date} {...tray} {...open} spec={view.spec} dated={dated} onClose={close} />
          ),
        }
      }
    >
      <section key={month} className="calendar" aria-label="Calendar" aria-busy={dated.loading} data-scrolls="y">
        <div className="calendar-weekdays" aria-hidden>
          {days.slice(0, 7).map((date) => (
            <span key={date}>{weekdayName(date)}</span>
          ))}
        </div>
        <ul className="calendar-days">
          {days.map((date) => (
            <CalendarDay
              key={date}
              date={date}
              board={board}
              list={dated.lists?.get(listIdOfDay(date))}
              movedId={moved?.id}
              outside={startOf("month", date) !== month}
              isEntry={date === entry}
              isOpen={date === open?.date}
              onOpen={(adding) => choose({ date, adding })}
              onOpenCard={onOpenCard}
            />
          ))}
        </ul>
      </section>
    </DatesFrame>
  );
}
