import type { Board, Column, Tracker } from "@/api/types";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";

export type Choices = Pick<Tracker, "open_column_id" | "closed_column_id" | "create_issues">;

export const isFinished = ({ kind }: Column) => kind === "done" || kind === "dropped";

interface Props {
  board: Board;
  choices: Choices;
  onChange(change: Partial<Choices>): void;
}

export function Settings({ board, choices, onChange }: Props) {
  return (
    <>
      <div className="github-columns">
        <ColumnChoice
          label="Open issues go to"
          columns={board.columns.filter((column) => !isFinished(column))}
          value={choices.open_column_id}
          onChange={(open_column_id) => onChange({ open_column_id })}
        />
        <ColumnChoice
          label="Closed issues go to"
          columns={board.columns.filter(isFinished)}
          value={choices.closed_column_id}
          onChange={(closed_column_id) => onChange({ closed_column_id })}
        />
      </div>
      <Checkbox
        label="New cards become issues"
        hint="Only cards added from then on. Anyone who can see the repository can read them."
        checked={choices.create_issues}
        onChange={(create_issues) => onChange({ create_issues })}
      />
    </>
  );
}

interface ChoiceProps {
  label: string;
  columns: Column[];
  value: number;
  onChange(id: number): void;
}

function ColumnChoice({ label, columns, value, onChange }: ChoiceProps) {
  const options = columns.map(({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> }));
  // The chosen column may have been archived since, or have changed its kind.
  const unchosen = columns.some(({ id }) => id === value) ? [] : [{ value, name: "Choose a column" }];
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <Select variant="secondary" label={label} options={[...unchosen, ...options]} value={value} onChange={onChange} />
    </fieldset>
  );
}

export function TokenField({ label, hint, required }: { label: string; hint: string; required?: boolean }) {
  return (
    <Field label={label} hint={hint} required={required} name="token" type="password" autoComplete="new-password" />
  );
}
