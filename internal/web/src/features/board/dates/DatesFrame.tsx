import { CalendarCheck, CalendarOff, ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { canEdit } from "@/api/boards";
import type { Dates } from "@/api/cache/dated";
import { isReversed } from "@/api/filter";
import type { DatedCards } from "@/api/live/dated-views";
import { loadedViews } from "@/api/live/views";
import type { Card } from "@/api/types";
import type { LayoutProps } from "@/features/board/layout-props";
import { Button, IconButton } from "@/ui/controls/Button";
import { useCommands } from "@/ui/keyboard/commands";
import { ErrorState } from "@/ui/layout/states";
import { DateDrag } from "./DateDrag";
import { useDateDrag } from "./date-drag";
import { focusKeys, shiftKeys, useCardKeys } from "./date-keys";
import { keepFocusIn } from "./focus";
import { reschedule } from "./reschedule";
import type { TrayProps } from "./Tray";
import { UnscheduledTray } from "./UnscheduledTray";
import "./dates.css";

interface Props extends Pick<LayoutProps, "view" | "onOpenCard"> {
  title: string;
  dated: DatedCards;
  /** Goes to the period around a date, or without one to today's. */
  onGoTo(date?: string): void;
  /** A date in the period before or after this one. */
  step(direction: 1 | -1): string;
  /** The date to go to, if a card with these dates would be out of sight. */
  whereToSee(dates: Dates): string | undefined;
  controls?: ReactNode;
  /** A list that is open in place of the unscheduled cards. */
  tray?: { draw(props: Omit<TrayProps, "onClose">): ReactNode; close(): void };
  children: ReactNode;
}

/** What the calendar and the timeline share: the way through time, dragging, the keys and the unscheduled cards. */
export function DatesFrame(props: Props) {
  const { view, onOpenCard, title, dated, onGoTo, step, whereToSee, controls, tray, children } = props;
  const { board, spec } = view;
  const [wantsUnscheduled, setWantsUnscheduled] = useState(false);
  const hasUnscheduled = !spec.due || (spec.due === "none") !== isReversed(spec, "due");
  const showsUnscheduled = wantsUnscheduled && hasUnscheduled && !tray;
  const dragging = useDateDrag(({ grip }) => grip !== undefined);

  const cardOf = (id: number) =>
    [...(dated.lists?.values() ?? [])].flatMap(({ cards }) => cards).find((card) => card.id === id);

  // The unscheduled cards are in a view of their own.
  useCardKeys(
    (id) => cardOf(id) ?? loadedViews(board.id).flatMap(({ cardEntries }) => cardEntries.get(id)?.card ?? [])[0],
  );

  function onChangeDates(card: Card, dates: Dates) {
    reschedule(card, dates, board.today);
    const date = whereToSee(dates);
    if (date) onGoTo(date);
  }

  useCommands([
    { name: "Go to today", icon: CalendarCheck, shortcut: "today", run: () => onGoTo() },
    { name: "Earlier dates", icon: ChevronLeft, shortcut: "earlier", run: () => onGoTo(step(-1)) },
    { name: "Later dates", icon: ChevronRight, shortcut: "later", run: () => onGoTo(step(1)) },
    ...(dragging ? [] : focusKeys),
    ...(dragging || !canEdit(board) ? [] : shiftKeys(cardOf, onChangeDates)),
  ]);

  const trayProps = { board, onOpenCard, onChangeDates };
  return (
    <>
      <div className="dates-bar">
        <IconButton icon={ChevronLeft} label="Earlier" onPress={() => onGoTo(step(-1))} />
        <IconButton icon={ChevronRight} label="Later" onPress={() => onGoTo(step(1))} />
        <h2 className="truncate" aria-live="polite">
          {title}
        </h2>
        <Button variant="ghost" onPress={() => onGoTo()}>
          Today
        </Button>
        {controls}
        {hasUnscheduled && (
          <Button
            variant="ghost"
            icon={CalendarOff}
            aria-label="No due date"
            aria-expanded={showsUnscheduled}
            onPress={() => {
              tray?.close();
              setWantsUnscheduled(!showsUnscheduled);
            }}
          >
            <span className="wide-only">No due date</span>
          </Button>
        )}
      </div>
      <div ref={keepFocusIn} className="dates">
        {dated.error ? <ErrorState error={dated.error} onRetry={() => dated.refetch()} /> : children}
        {tray?.draw(trayProps)}
        {showsUnscheduled && <UnscheduledTray {...trayProps} view={view} onClose={() => setWantsUnscheduled(false)} />}
      </div>
      <DateDrag board={board} cardOf={cardOf} />
    </>
  );
}
