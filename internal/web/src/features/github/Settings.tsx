import type { Board, Body, Column, Tracker } from "@/api/types";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Select } from "@/ui/controls/Select";
import { KindIcon } from "@/ui/display/KindIcon";
import { Notice } from "@/ui/display/Notice";

export type Choices = Omit<Body<"/api/v1/boards/{id}/tracker", "patch">, "token">;

export const choicesOf = (tracker: Tracker): Choices => ({
  ...tracker,
  open_column_id: tracker.open_column_id ?? undefined,
  closed_column_id: tracker.closed_column_id ?? undefined,
});

/** Drops the choices that turning issues off has hidden. */
export function consistent(choices: Choices): Choices {
  if (choices.sync_issues !== false) return choices;
  const { pull_requests, review_column_id, merged_column_id } = choices;
  return { sync_issues: false, pull_requests, review_column_id, merged_column_id };
}

export const isFinished = ({ kind }: Column) => kind === "done" || kind === "dropped";

interface Props {
  board: Board;
  choices: Choices;
  onChange(change: Choices): void;
}

export function Settings(props: Props) {
  const { choices, onChange } = props;
  return (
    <>
      <Checkbox
        label="Sync issues"
        hint="Each issue becomes a card. Titles, descriptions, labels and closing then go both ways."
        checked={Boolean(choices.sync_issues)}
        onChange={(sync_issues) => onChange({ sync_issues })}
      />
      {choices.sync_issues && <IssueSettings {...props} />}
      <Checkbox
        label="Show pull requests"
        hint={`A branch or pull request that names a card, as in ${props.board.key}-12, shows on it.`}
        checked={Boolean(choices.pull_requests)}
        onChange={(pull_requests) => onChange({ pull_requests })}
      />
      {choices.pull_requests && <PullRequestSettings {...props} />}
    </>
  );
}

function IssueSettings({ board, choices, onChange }: Props) {
  return (
    <div className="github-options">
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
      {!board.columns.some(isFinished) && (
        <Notice tone="warning">Closed issues need a column. Set one's kind to Done in its settings first.</Notice>
      )}
      <Checkbox
        label="New cards become issues"
        hint="Only cards added from then on. Anyone who can see the repository can read them."
        checked={Boolean(choices.create_issues)}
        onChange={(create_issues) => onChange({ create_issues })}
      />
      <Checkbox
        label="Sync comments"
        hint="Issues' comments come here. Members' comments from then on go there, with their names, for anyone who can see the repository."
        checked={Boolean(choices.sync_comments)}
        onChange={(sync_comments) => onChange({ sync_comments })}
      />
    </div>
  );
}

function PullRequestSettings({ board, choices, onChange }: Props) {
  return (
    <div className="github-options github-columns">
      <ColumnChoice
        label="When one is opened"
        none="Leave the card"
        columns={board.columns}
        value={choices.review_column_id}
        onChange={(id) => onChange({ review_column_id: id ?? null })}
      />
      <ColumnChoice
        label="When it is merged"
        none="Leave the card"
        columns={board.columns}
        value={choices.merged_column_id}
        onChange={(id) => onChange({ merged_column_id: id ?? null })}
      />
    </div>
  );
}

interface ChoiceProps {
  label: string;
  /** What choosing no column is called, where that is allowed. */
  none?: string;
  columns: Column[];
  value: number | null | undefined;
  onChange(id: number | undefined): void;
}

function ColumnChoice({ label, none, columns, value, onChange }: ChoiceProps) {
  const chosen = value ?? 0;
  const options = [
    ...(none ? [{ value: 0, name: none }] : []),
    ...columns.map(({ id, name, kind }) => ({ value: id, name, mark: <KindIcon kind={kind} /> })),
  ];
  // The chosen column may have been archived since, or have changed its kind.
  const unchosen = options.some((option) => option.value === chosen)
    ? []
    : [{ value: chosen, name: "Choose a column" }];
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <Select
        variant="secondary"
        label={label}
        options={[...unchosen, ...options]}
        value={chosen}
        onChange={(id) => onChange(id || undefined)}
      />
    </fieldset>
  );
}

export function TokenField({ label, hint, required }: { label: string; hint: string; required?: boolean }) {
  return (
    <Field label={label} hint={hint} required={required} name="token" type="password" autoComplete="new-password" />
  );
}
