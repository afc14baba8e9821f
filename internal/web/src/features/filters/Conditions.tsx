import { ListFilter, Plus, X } from "lucide-react";
import { useState } from "react";
import { fieldNamed } from "@/api/cache/lanes";
import { isReversed, namesInUse, valuesOf, withValues } from "@/api/filter";
import type { Board, Filters } from "@/api/types";
import { laneKindNames } from "@/api/vocabulary";
import { Button, IconButton } from "@/ui/controls/Button";
import { Picker } from "@/ui/controls/Picker";
import { Select } from "@/ui/controls/Select";
import { Menu, MenuItem } from "@/ui/overlays/Menu";
import { fixedChoices } from "./choices";
import { FilterButton } from "./FilterButton";
import { toggled } from "./filters";
import { TagFilter } from "./TagFilter";
import "./conditions.css";

const titles: Record<string, string> = {
  ...laneKindNames,
  column: "Column",
  state: "State",
  due: "Due date",
  start: "Start date",
  q: "Text",
};

const takesOneValue = (name: string) => ["blocked", "state", "due", "start"].includes(name);

const titleOf = (board: Board, name: string) =>
  titles[name] ?? fieldNamed(board, name)?.name ?? (name === "label_name" ? "Label’s name" : "A field that is gone");

interface Props {
  board: Board;
  filters: Filters;
  onChange(filters: Filters): void;
}

/** A whole filter in a form, with a row for each thing that a card must pass. */
export function Conditions({ board, filters, onChange }: Props) {
  // A row stays while it has no value, which a filter cannot say.
  const [names, setNames] = useState(() => namesInUse(filters));
  const others = [...Object.keys(titles), ...board.fields.map(({ id }) => `field:${id}`)].filter(
    (name) => !names.includes(name),
  );

  function remove(name: string) {
    setNames(toggled(names, name));
    onChange(withValues(filters, name, []));
  }

  return (
    <div className="conditions">
      {names.map((name) => {
        const label = titleOf(board, name);
        const values = valuesOf(filters, name);
        const [is, isNot] = name === "q" ? ["has", "does not have"] : ["is", "is not"];
        return (
          <fieldset key={name} aria-label={label}>
            {label}
            <Select
              variant="secondary"
              label="Test"
              options={[is, isNot].map((words) => ({ value: words, name: words }))}
              value={isReversed(filters, name) ? isNot : is}
              isDisabled={values.length === 0}
              onChange={(picked) => {
                const rest = filters.not?.filter((other) => other !== name) ?? [];
                onChange({ ...filters, not: picked === isNot ? [...rest, name] : rest });
              }}
            />
            <Values
              {...{ board, name, label, values }}
              onChange={(next) => onChange(withValues(filters, name, next))}
            />
            <IconButton icon={X} label="Remove condition" onPress={() => remove(name)} />
          </fieldset>
        );
      })}
      {others.length > 0 && (
        <Menu
          placement="bottom start"
          trigger={
            <Button variant="ghost" icon={Plus}>
              Add a condition
            </Button>
          }
        >
          {others.map((name) => (
            <MenuItem key={name} onAction={() => setNames([...names, name])}>
              {titleOf(board, name)}
            </MenuItem>
          ))}
        </Menu>
      )}
    </div>
  );
}

interface ValuesProps {
  board: Board;
  name: string;
  label: string;
  values: string[];
  onChange(values: string[]): void;
}

function Values({ board, name, label, values, onChange }: ValuesProps) {
  if (name === "assignee" || name === "label" || name === "parent") {
    return <TagFilter kind={name} {...{ board, values, onChange }} />;
  }
  if (name === "q") return <Words value={values[0]} onChange={(words) => onChange([words])} />;

  const choices = fixedChoices(board, name);
  const type = fieldNamed(board, name)?.type;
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
