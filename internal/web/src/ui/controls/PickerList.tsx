import { Check } from "lucide-react";
import { type KeyboardEvent, type ReactNode, use, useEffect, useId, useState } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { FormContext } from "./form-context";
import { useAutoFocus } from "./use-auto-focus";
import "./picker.css";

export interface PickerRow {
  key: string | number;
  name: string;
  mark?: ReactNode;
  detail?: string;
  /** Absent in a list where one row is picked and nothing stays ticked. */
  ticked?: boolean;
  /** What was typed can mean only this row, so an Enter that came before the row still takes it. */
  exact?: boolean;
  pick(): void;
}

interface Props {
  label: string;
  placeholder?: string;
  typed: string;
  onType(typed: string): void;
  rows: readonly PickerRow[];
  /** Said under the rows: why there are none, or that there are more. */
  note?: string;
  /** The rows answer an earlier search, so Enter must not take the first. */
  stale?: boolean;
}

const reveal = (row: HTMLElement | null) => row?.scrollIntoView({ block: "nearest" });

/** A search field over a list. The focus stays in the field, where the arrows and Enter work the list. */
export function PickerList({ label, placeholder = "Search…", typed, onType, rows, note, stale }: Props) {
  const id = useId();
  const field = useAutoFocus();
  const [activeKey, setActiveKey] = useState<PickerRow["key"]>();
  const [enteredEarly, setEnteredEarly] = useState(false);
  const active = rows.find(({ key }) => key === activeKey) ?? rows[0];
  const { noteEdit } = use(FormContext);

  function pick(row: PickerRow) {
    noteEdit();
    row.pick();
  }

  useEffect(() => {
    if (!enteredEarly || stale) return;
    setEnteredEarly(false);
    const meant = rows.find(({ exact }) => exact);
    if (meant) pick(meant);
  });

  function steer(event: KeyboardEvent) {
    // Enter in a search that finds nothing must not submit the form around the list.
    if (pressed(event, "Enter")) {
      event.preventDefault();
      setEnteredEarly(Boolean(stale));
    }
    if (!active || event.nativeEvent.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) setActiveKey(rows.at((rows.indexOf(active) + step) % rows.length)?.key);
    else if (pressed(event, "Enter") && !stale) pick(active);
    else return;
    event.preventDefault();
  }

  return (
    <div className="picker-list">
      <input
        ref={field}
        role="combobox"
        aria-label={label}
        aria-expanded={rows.length > 0}
        aria-controls={id}
        aria-autocomplete="list"
        aria-activedescendant={active && `${id}-${active.key}`}
        placeholder={placeholder}
        autoComplete="off"
        maxLength={200}
        value={typed}
        onChange={(event) => {
          setActiveKey(undefined);
          setEnteredEarly(false);
          onType(event.target.value);
        }}
        onKeyDown={steer}
      />
      <div
        id={id}
        className="menu"
        role="listbox"
        aria-label={label}
        aria-multiselectable={rows.some(({ ticked }) => ticked !== undefined)}
        aria-busy={stale}
        hidden={rows.length === 0}
        onMouseDown={(event) => event.preventDefault()}
      >
        {rows.map((row) => (
          // biome-ignore lint/a11y/useKeyWithClickEvents lint/a11y/useFocusableInteractive: the field takes the keys.
          <div
            key={row.key}
            ref={row === active ? reveal : undefined}
            id={`${id}-${row.key}`}
            className="menu-item"
            role="option"
            aria-selected={row.ticked}
            data-focused={row === active || undefined}
            onPointerMove={() => setActiveKey(row.key)}
            onClick={() => pick(row)}
          >
            {row.mark}
            <span className="truncate picker-name">{row.name}</span>
            {row.detail && <small className="truncate">{row.detail}</small>}
            {row.ticked && <Check />}
          </div>
        ))}
      </div>
      <p role="status">{note}</p>
    </div>
  );
}
