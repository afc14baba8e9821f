import { parseDate } from "@internationalized/date";
import { ChevronLeft, ChevronRight, X } from "lucide-react";
import { useRef, useState } from "react";
import { Calendar, CalendarCell, CalendarGrid, Heading } from "react-aria-components";
import { Popup, type PopupProps } from "@/ui/overlays/Popup";
import { Button, IconButton } from "./Button";
import type { InPlaceEdit } from "./use-in-place-edit";
import { useOnUnmount } from "./use-on-unmount";
import "./date-picker.css";

interface Props {
  value: string | null;
  /** Where the work is, which may be a day off where the reader is. */
  today: string;
  /** Holds a date that is typed and not yet set, so that a reload does not lose it. */
  draft: InPlaceEdit["draft"];
  onChange(date: string | null): void;
}

const shortcuts = { Today: 0, Tomorrow: 1, "In a week": 7 };

/** Picks a plain date: from a calendar, by typing, or by a shortcut. */
export function DatePicker({ trigger, label, onChange, ...dates }: Props & PopupProps) {
  return (
    <Popup trigger={trigger} label={label}>
      {(close) => (
        <DateChoices
          {...dates}
          onChange={(date) => {
            close();
            onChange(date);
          }}
        />
      )}
    </Popup>
  );
}

/** A DatePicker's content, for a dialog of one's own. */
export function DateChoices(props: Props & { removable?: boolean }) {
  const { value, today, draft, removable = value !== null, onChange: save } = props;
  const [typed, setTyped] = draft;
  // Leaving sets a date that was typed now, but not a draft from an earlier visit.
  const isJustTyped = useRef(false);
  const [initial] = useState(typed ?? value ?? "");
  useOnUnmount(() => isJustTyped.current && typed && onChange(typed));

  function onChange(date: string | null) {
    isJustTyped.current = false;
    setTyped(() => null);
    save(date);
  }

  return (
    <>
      <div className="date-picker">
        <form
          onSubmit={(event) => {
            event.preventDefault();
            onChange(String(new FormData(event.currentTarget).get("date")));
          }}
        >
          <input
            type="date"
            name="date"
            className="input"
            aria-label="Date"
            min="1900-01-01"
            max="9999-12-31"
            required
            defaultValue={initial}
            onChange={({ target }) => {
              isJustTyped.current = true;
              setTyped(() => (target.validity.valid && target.value !== value ? target.value : null));
            }}
          />
          <Button type="submit">Set</Button>
        </form>
        <Calendar
          autoFocus
          value={value ? parseDate(value) : null}
          defaultFocusedValue={parseDate(value ?? today)}
          onChange={(date) => onChange(date.toString())}
        >
          <div className="date-picker-month">
            <Heading />
            <IconButton slot="previous" icon={ChevronLeft} label="Previous month" />
            <IconButton slot="next" icon={ChevronRight} label="Next month" />
          </div>
          <CalendarGrid>
            {(date) => <CalendarCell date={date} className={date.toString() === today ? "day today" : "day"} />}
          </CalendarGrid>
        </Calendar>
        <div className="date-picker-shortcuts">
          {Object.entries(shortcuts).map(([name, days]) => (
            <Button key={name} onPress={() => onChange(parseDate(today).add({ days }).toString())}>
              {name}
            </Button>
          ))}
        </div>
      </div>
      {removable && (
        <div className="popup-footer">
          <Button variant="ghost" icon={X} onPress={() => onChange(null)}>
            Remove the date
          </Button>
        </div>
      )}
    </>
  );
}
