import { useState } from "react";
import type { Board } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Notice } from "@/ui/display/Notice";
import { type Choices, isFinished, Settings, TokenField } from "./Settings";
import { connect, repositoryName } from "./tracker";

export function ConnectForm({ board, onCancel }: { board: Board; onCancel(): void }) {
  const [changes, setChanges] = useState<Partial<Choices>>({});
  const choices = {
    open_column_id: board.columns.find((column) => !isFinished(column))?.id ?? 0,
    closed_column_id: board.columns.find(isFinished)?.id ?? 0,
    create_issues: false,
    ...changes,
  };

  async function submit(field: (name: string) => string) {
    const repository = repositoryName(field("repository"));
    if (!/^[\w-]+\/[\w.-]+$/.test(repository))
      throw new Error("Give the repository as owner/name, or paste its address.");
    await connect(board.id, { ...choices, repository, token: field("token").trim() });
  }

  return (
    <Form submitLabel="Connect" onSubmit={submit} onCancel={onCancel}>
      <p className="faint">
        Each issue of a repository becomes a card. Titles, descriptions, labels and closing then go both ways, and
        nothing is ever deleted.
      </p>
      <Field label="Repository" name="repository" placeholder="owner/name" required autoComplete="off" />
      <TokenField
        label="Access token"
        required
        hint="A fine-grained token for this repository, with read and write access to issues. GitHub will show this board's changes as yours."
      />
      {!choices.closed_column_id && (
        <Notice tone="warning">Closed issues need a column. Set one's kind to Done in its settings first.</Notice>
      )}
      <Settings board={board} choices={choices} onChange={(change) => setChanges({ ...changes, ...change })} />
    </Form>
  );
}
