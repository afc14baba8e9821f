import { ListFilter, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { fieldNamed } from "@/api/cache/lanes";
import { namesInUse, parseFilters, valuesOf, withValues } from "@/api/filter";
import type { Board, Filters } from "@/api/types";
import { filterNames } from "@/api/vocabulary";
import { Button, IconButton } from "@/ui/controls/Button";
import { Picker } from "@/ui/controls/Picker";
import { Select } from "@/ui/controls/Select";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { fixedChoices } from "./choices";
import { FilterButton } from "./FilterButton";
import { titleOf, toggled } from "./filters";
import { TagFilter } from "./TagFilter";
import "./conditions.css";

const takesOneValue = (name: string) => ["blocked", "state", "due", "start"].includes(name);

const offeredOn = (board?: Board) =>
  board
    ? [
        ...Object.keys(filterNames).filter((name) => name !== "label_name"),
        ...board.fields.map(({ id }) => `field:${id}`),
      ]
    : Object.keys(filterNames).filter((name) => !["label", "parent", "column"].includes(name));

interface Props {
  /** Absent across boards. */
  board?: Board;
  filters: Filters;
  onChange(filters: Filters): void;
  /** A control to use in place of the usual one. */
  controlFor?(name: string, values: string[], onChange: (values: string[]) => void): ReactNode;
}

/** A whole filter in a form, with a row for each thing that a card must pass. */
export function Conditions({ board, filters, onChange, controlFor }: Props) {
  // A row and its "is not" stay while it has no value, which a filter cannot say.
  const [rows, setRows] = useState(() => ({ names: namesInUse(filters), not: filters.not ?? [] }));
  const { names, not } = rows;
  const others = offeredOn(board).filter((name) => !names.includes(name));

  function change(next: Filters, part?: Partial<typeof rows>) {
    setRows({ ...rows, ...part });
    onChange(parseFilters({ ...next, not: part?.not ?? not }));
  }
  const remove = (name: string) =>
    change(withValues(filters, name, []), { names: toggled(names, name), not: not.filter((other) => other !== name) });

  return (
    <div className="conditions">
      {names.map((name) => {
        const label = titleOf(name, board);
        const values = valuesOf(filters, name);
        const setValues = (next: string[]) => change(withValues(filters, name, next));
        const [is, isNot] = name === "q" ? ["has", "does not have"] : ["is", "is not"];
        return (
          <fieldset key={name} className="control-row" aria-label={label}>
            <span className="truncate">{label}</span>
            <Select
              variant="secondary"
              label="Test"
              options={[is, isNot].map((words) => ({ value: words, name: words }))}
              value={not.includes(name) ? isNot : is}
              onChange={() => change(filters, { not: toggled(not, name) })}
            />
            {controlFor?.(name, values, setValues) ?? (
              <Values {...{ board, name, label, values }} onChange={setValues} />
            )}
            <IconButton icon={X} label="Remove condition" onPress={() => remove(name)} />
          </fieldset>
        );
      })}
      <Menu
        placement="bottom start"
        trigger={
          <Button variant="ghost" icon={Plus} isDisabled={others.length === 0}>
            Add a condition
          </Button>
        }
      >
        {others.map((name) => (
          <MenuItem key={name} onAction={() => setRows({ not, names: [...names, name] })}>
            {titleOf(name, board)}
          </MenuItem>
        ))}
      </Menu>
    </div>
  );
}

interface ValuesProps {
  board?: Board;
  name: string;
  label: string;
  values: string[];
  onChange(values: string[]): void;
}

function Values({ board, name, label, values, onChange }: ValuesProps) {
  if (board && (name === "assignee" || name === "label" || name === "parent")) {
    return <TagFilter kind={name} {...{ board, values, onChange }} />;
  }
  if (name === "q") return <Words value={values[0]} onChange={(words) => onChange([words])} />;

  const choices = fixedChoices(name, board);
  const type = board && fieldNamed(board, name)?.type;
  const isTyped = type === "text" || type === "url" || type === "number" || type === "date";
  const unlisted = values.filter((value) => !choices.some((choice) => choice.value === value));
  const typed = isTyped ? unlisted[0] : undefined;
  const ticked = values.filter((value) => value !== typed);
  const setTyped = (value: string) => onChange(value ? [value, ...ticked] : ticked);
  // What a script gave, or what is gone, is listed so that it can be unticked.
  const options = [...choices, ...unlisted.filter((value) => value !== typed).map((value) => ({ value, name: value }))];
  const chosen = options.flatMap((option) => (ticked.includes(option.value) ? [option.name] : [])).join(", ");

  return (
    <>
      {(type === "number" || type === "date") && <Range type={type} value={typed} onChange={setTyped} />}
      {(type === "text" || type === "url") && (
        <Words value={typed?.slice(1)} onChange={(words) => setTyped(words && `~${words.replaceAll(",", " ")}`)} />
      )}
      {isTyped && "or"}
      <Picker
        label={label}
        trigger={<FilterButton label="Choose" icon={ListFilter} chosen={chosen || undefined} />}
        options={options}
        selected={ticked}
        onToggle={(value, on) => onChange(on && takesOneValue(name) ? [value] : toggled(values, value))}
      />
    </>
  );
}

function Words({ value = "", onChange }: { value?: string; onChange(words: string): void }) {
  return (
    <input
      className="input"
      aria-label="Words"
      placeholder="these words"
      maxLength={200}
      value={value}
      onChange={({ target }) => onChange(target.value)}
    />
  );
}

/** Such as 1..5, where either end may be open. */
function Range({ type, value = "", onChange }: { type: string; value?: string; onChange(range: string): void }) {
  const [from = "", to = from] = value.split("..");
  const end = (label: string, text: string, rangeWith: (text: string) => string) => (
    <input
      className="input"
      aria-label={label}
      type={type}
      step="any"
      defaultValue={text}
      onChange={({ target }) => onChange(rangeWith(target.value).replace(/^\.\.$/, ""))}
    />
  );
  return (
    <>
      from {end("From", from, (text) => `${text}..${to}`)} to {end("To", to, (text) => `${from}..${text}`)}
    </>
  );
}
