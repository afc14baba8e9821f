import { Plus } from "lucide-react";
import { canEdit } from "@/api/boards";
import { mostFurtherIds, type ShownList } from "@/api/cache/dated";
import type { Board } from "@/api/types";
import { CardChip } from "./CardChip";
import { useDateDrag } from "./date-drag";
import { dayName, dayNumber, monthName, weekdayName } from "./date-words";

const lines = 4;
const noCards: ShownList = { cards: [], count: 0, uncounted: false };

interface Props {
  date: string;
  board: Board;
  list?: ShownList;
  movedId?: number;
  /** It belongs to the month before or after. */
  outside: boolean;
  /** Where the keyboard, and a list of days, starts. */
  isEntry: boolean;
  isOpen: boolean;
  onOpen(adding: boolean): void;
  onOpenCard(id: number): void;
}

const scrollToDay = (day: HTMLElement | null) => day?.scrollIntoView({ block: "center" });

export function CalendarDay(props: Props) {
  const { date, board, list = noCards, movedId, outside, isEntry, isOpen, onOpen, onOpenCard } = props;
  const targeted = useDateDrag(({ to }) => to === date);
  const editable = canEdit(board);
  const name = `${weekdayName(date)} ${dayNumber(date)}, ${monthName(date)}`;

  const room = list.count > lines || list.uncounted ? lines - 1 : lines;
  const moved = list.cards.slice(room).find(({ id }) => id === movedId);
  const shown = moved ? [...list.cards.slice(0, room - 1), moved] : list.cards.slice(0, room);
  const hidden = list.count - shown.length;
  const more = list.uncounted ? `${Math.min(hidden, mostFurtherIds)}+ more` : hidden > 0 && `+${hidden} more`;

  return (
    <li
      ref={isEntry ? scrollToDay : undefined}
      className="calendar-day"
      aria-current={date === board.today ? "date" : undefined}
      data-day={date}
      data-stops
      data-outside={outside || undefined}
      data-marked={targeted || isOpen || undefined}
    >
      <button
        type="button"
        className="calendar-date"
        tabIndex={isEntry ? 0 : -1}
        aria-label={editable ? `${name}: add a card` : name}
        data-stop
        onClick={() => onOpen(editable)}
      >
        <small>{weekdayName(date)}</small> <b>{dayNumber(date)}</b>
        {editable && <Plus />}
      </button>
      {shown.map((card) => (
        <CardChip key={card.id} card={card} board={board} tabStop={false} onOpenCard={onOpenCard} />
      ))}
      {more && (
        <button
          type="button"
          className="calendar-more"
          tabIndex={-1}
          aria-label={`${more} on ${dayName(date)}`}
          data-stop
          onClick={() => onOpen(false)}
        >
          {more}
        </button>
      )}
    </li>
  );
}
