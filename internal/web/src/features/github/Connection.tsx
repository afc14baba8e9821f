import { useState } from "react";
import type { Board, Tracker } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { CopyField } from "@/ui/controls/CopyField";
import { Form } from "@/ui/controls/Form";
import { confirmThen } from "@/ui/overlays/confirm";
import { toast } from "@/ui/overlays/toasts";
import { type Choices, choicesOf, consistent, Settings, TokenField } from "./Settings";
import { SyncStatus } from "./SyncStatus";
import { disconnect, editTracker, providerNames } from "./tracker";

export function Connection({ board, tracker, onOpenCard }: { board: Board; tracker: Tracker; onOpenCard(): void }) {
  // Only what was touched is sent, so that another owner's change to the rest stands.
  const [changes, setChanges] = useState<Choices>({});
  const [saves, setSaves] = useState(0);

  async function save(field: (name: string) => string) {
    await editTracker(board.id, { ...consistent(changes), token: field("token").trim() || undefined });
    setChanges({});
    setSaves(saves + 1);
    toast({ title: "Saved" });
  }

  const askToDisconnect = () =>
    confirmThen({
      title: `Disconnect ${tracker.repository}?`,
      consequence: "The token is erased. Cards and issues stay as they are, and pair up again if you reconnect.",
      label: "Disconnect",
      action: () => disconnect(board.id),
    });

  return (
    <>
      <SyncStatus board={board} tracker={tracker} onOpenCard={onOpenCard} />
      <Form submitLabel="Save" onSubmit={save}>
        <Settings
          board={board}
          choices={{ ...choicesOf(tracker), ...changes }}
          onChange={(change) => setChanges({ ...changes, ...change })}
        />
        <TokenField key={saves} label="New access token" hint="Leave it empty to keep the one in use." />
      </Form>
      <details className="github-webhook">
        <summary>Hear of changes within seconds</summary>
        <p className="faint">
          Laneway asks {providerNames[tracker.provider]} every minute. To hear sooner, add a webhook in the repository's
          settings, with this address and secret, for events about issues, comments, pull requests and branches.
        </p>
        <CopyField label="Webhook address" value={tracker.webhook_url} />
        <CopyField label="Webhook secret" value={tracker.webhook_secret} />
      </details>
      <Button className="github-disconnect" onPress={askToDisconnect}>
        Disconnect
      </Button>
    </>
  );
}
