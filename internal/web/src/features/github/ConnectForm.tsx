import { useState } from "react";
import type { Board, Tracker } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { Notice } from "@/ui/display/Notice";
import { isRepositoryName, mayNotBeGitHub, repositoryName, serverAddress } from "./addresses";
import { type Choices, consistent, isFinished, Settings, TokenField } from "./Settings";
import { connect, providerNames } from "./tracker";

type Provider = Tracker["provider"];

const providers = (["github", "gitea", "forgejo"] as const).map((value) => ({ value, name: providerNames[value] }));

export function ConnectForm({ board, onCancel }: { board: Board; onCancel(): void }) {
  const [provider, setProvider] = useState<Provider>("github");
  const [changes, setChanges] = useState<Choices>({});
  const [elsewhere, setElsewhere] = useState(false);
  const choices = {
    sync_issues: true,
    open_column_id: board.columns.find((column) => !isFinished(column))?.id,
    closed_column_id: board.columns.find(isFinished)?.id,
    ...changes,
  };

  async function submit(field: (name: string) => string) {
    const repository = repositoryName(field("repository"), field("server_url"));
    if (!isRepositoryName(repository)) throw new Error("Give the repository as owner/name, or paste its address.");
    const server_url = provider === "github" ? undefined : serverAddress(field("server_url"), repository);
    await connect(board.id, { ...consistent(choices), provider, server_url, repository, token: field("token").trim() });
  }

  return (
    <Form submitLabel="Connect" onSubmit={submit} onCancel={onCancel}>
      <fieldset className="field">
        <legend>Provider</legend>
        <Select variant="secondary" label="Provider" options={providers} value={provider} onChange={setProvider} />
      </fieldset>
      {provider !== "github" && (
        <Field label="Server address" name="server_url" type="url" placeholder="https://git.example.com" required />
      )}
      <Field
        label="Repository"
        name="repository"
        placeholder="owner/name"
        required
        autoComplete="off"
        onInput={(event) => setElsewhere(mayNotBeGitHub(event.currentTarget.value))}
      />
      {provider === "github" && elsewhere && (
        <Notice tone="warning">
          If this address is on Gitea or Forgejo, choose that provider, or the token goes to GitHub.
        </Notice>
      )}
      <Settings board={board} choices={choices} onChange={(change) => setChanges({ ...changes, ...change })} />
      <TokenField label="Access token" required hint={tokenHint(provider, choices)} />
    </Form>
  );
}

function tokenHint(provider: Provider, { sync_issues, pull_requests }: Choices): string {
  const yours = sync_issues ? ` ${providerNames[provider]} will show this board's changes as yours.` : "";
  if (provider !== "github") return `With read:repository${sync_issues ? " and write:issue" : ""}.${yours}`;
  const needs = [
    sync_issues && "read and write access to issues",
    (pull_requests || !sync_issues) && "read access to pull requests and contents",
  ];
  return `A fine-grained token for this repository, with ${needs.filter(Boolean).join(", and ")}.${yours}`;
}
