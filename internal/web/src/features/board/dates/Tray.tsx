import { CalendarPlus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { canEdit } from "@/api/boards";
import type { Dates } from "@/api/cache/dated";
import { useDraft } from "@/api/drafts";
import type { Board, Card } from "@/api/types";
import { NextPage } from "@/features/board/cards/NextPage";
import { IconButton } from "@/ui/controls/Button";
import { DatePicker } from "@/ui/controls/DatePicker";
import { pressed } from "@/ui/keyboard/keys";
import { useReturnFocus } from "@/ui/overlays/use-return-focus";
import { CardChip } from "./CardChip";
import { dueOn } from "./new-dates";
import { rowStyle, useRows } from "./use-rows";

export interface TrayProps {
  board: Board;
  onOpenCard(id: number): void;
  onChangeDates(card: Card, dates: Dates): void;
  onClose(): void;
}

interface Props extends TrayProps {
  title: string;
  cards: readonly Card[];
  more: { cursor: string; load(): Promise<unknown> } | null;
  /** Stands in for the cards when there are none. */
  empty: ReactNode;
  /** A form above the cards, which takes the focus. */
  children?: ReactNode;
}

/** A list of cards beside the calendar or the timeline. It is not a dialog, so that they can be dragged out of it. */
export function Tray({ title, cards, more, empty, children, board, onOpenCard, onChangeDates, onClose }: Props) {
  const frame = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const { rows, height } = useRows(cards, scroller);
  useReturnFocus(frame, '[data-stop][tabindex="0"]');

  return (
    <section
      ref={frame}
      className="date-tray"
      aria-label={title}
      onKeyDown={(event) => pressed(event, "Escape") && frame.current?.contains(event.target as Node) && onClose()}
    >
      <header>
        <h2 className="truncate">{title}</h2>
        <IconButton autoFocus={!children} icon={X} label="Close the list" onPress={onClose} />
      </header>
      {children}
      <div ref={scroller} className="date-tray-scroller">
        <ul className="date-rows" style={{ height }} data-stops>
          {rows.map(({ card, index }) => (
            <li key={card.id} style={rowStyle(index)} aria-posinset={index + 1} aria-setsize={more ? -1 : cards.length}>
              <CardChip card={card} board={board} tabStop onOpenCard={onOpenCard} />
              {canEdit(board) && <Schedule card={card} today={board.today} onChange={onChangeDates} />}
            </li>
          ))}
        </ul>
        {more ? <NextPage key={more.cursor} load={more.load} scroller={scroller} /> : cards.length === 0 && empty}
      </div>
    </section>
  );
}

function Schedule({ card, today, onChange }: { card: Card; today: string; onChange: Props["onChangeDates"] }) {
  return (
    <DatePicker
      label="Due date"
      trigger={<IconButton icon={CalendarPlus} label={`Schedule ${card.key}`} />}
      value={card.due_date}
      today={today}
      draft={useDraft<string>(`card.${card.id}.due`)}
      onChange={(day) => onChange(card, day ? dueOn(card, day) : { start_date: card.start_date, due_date: null })}
    />
  );
}
