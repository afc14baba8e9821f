import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Avatar } from "@/ui/display/Avatar";
import { foldText, formatCount } from "@/ui/display/format";
import { handleOf } from "@/ui/display/handle";
import { type LabelColor, LabelDot } from "@/ui/display/LabelChip";
import { Popup, type PopupProps } from "@/ui/overlays/Popup";
import { PickerList, type PickerRow } from "./PickerList";

export interface PickerOption<Value> extends Pick<PickerRow, "name" | "mark" | "detail"> {
  value: Value;
}

interface Props<Value> {
  label: string;
  options: readonly PickerOption<Value>[];
  selected: readonly Value[];
  onToggle(value: NoInfer<Value>, ticked: boolean): void;
  /** Offers to create what was typed, when no option has that name. */
  onCreate?(name: string): void;
  /** Said when there are no options at all. */
  empty?: string;
}

const mostListed = 100;

/** A button that opens a searchable list, in which any number of options are ticked. */
export function Picker<Value extends string | number>({
  trigger,
  footer,
  ...list
}: Props<Value> & PopupProps & { footer?: ReactNode }) {
  return (
    <Popup trigger={trigger} label={list.label}>
      {() => (
        <>
          <TickList {...list} />
          {footer && <div className="popup-footer">{footer}</div>}
        </>
      )}
    </Popup>
  );
}

/** A Picker's list, for a dialog of one's own. */
export function TickList<Value extends string | number>(props: Props<Value>) {
  const { label, options, selected, onToggle, onCreate, empty = "There is nothing to choose from." } = props;
  const [typed, setTyped] = useState("");
  // What was ticked on opening leads a list too long to show whole, and no row moves while it is open.
  const [leading] = useState(() => new Set(options.length > mostListed ? selected : []));
  const sought = typed.trim();
  const rank = ({ value, name }: PickerOption<Value>) =>
    foldText(name) === foldText(sought) ? 0 : leading.has(value) ? 1 : 2;
  const matches = options
    .filter(({ name, detail = "" }) => foldText(`${name} ${detail}`).includes(foldText(sought)))
    .sort((a, b) => rank(a) - rank(b));

  const rows = matches.slice(0, mostListed).map(({ value, ...option }): PickerRow => {
    const ticked = selected.includes(value);
    return { ...option, key: value, ticked, pick: () => onToggle(value, !ticked) };
  });
  if (onCreate && sought && !options.some(({ name }) => name.toLowerCase() === sought.toLowerCase())) {
    const pick = () => {
      onCreate(sought);
      setTyped("");
    };
    rows.push({ key: "create", name: `Create “${sought}”`, mark: <Plus />, pick });
  }

  const unlisted = matches.length - mostListed;
  const more = unlisted > 0 ? `Type to search ${formatCount(unlisted)} more.` : undefined;
  const none = sought ? "Nothing matches." : empty;
  return (
    <PickerList
      label={label}
      placeholder={onCreate && "Search or create…"}
      typed={typed}
      onType={setTyped}
      rows={rows}
      note={rows.length > 0 ? more : none}
    />
  );
}

export const labelOptions = (labels: readonly { id: number; name: string; color: LabelColor }[]) =>
  labels.map(({ id, name, color }) => ({ value: id, name, mark: <LabelDot color={color} /> }));

export const peopleOptions = (
  people: readonly { id: number; name: string; handle: string; deactivated?: boolean; is_guest?: boolean }[],
) =>
  people.map(({ id, name, handle, deactivated, is_guest }) => ({
    value: id,
    name,
    detail: deactivated ? "Deactivated" : handleOf({ handle, is_guest }),
    mark: <Avatar id={id} name={name} />,
  }));
