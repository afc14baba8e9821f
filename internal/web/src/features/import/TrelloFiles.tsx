import { useEffect, useRef, useState } from "react";
import { api, byId, sentOnce } from "@/api/client";
import { unwrap } from "@/api/problem";
import type { TrelloFetched } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { counted } from "@/ui/display/format";
import { Dialog } from "@/ui/overlays/Dialog";
import { Warnings } from "./Warnings";
import "./import.css";

const failuresShown = 50;

export function TrelloFiles({ board, onClose }: { board: { id: number }; onClose(): void }) {
  const [outcome, setOutcome] = useState<TrelloFetched>();
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  // Each request works for some seconds, and says where the next is to go on.
  async function fetchAll(field: (name: string) => string) {
    running.current = new AbortController();
    const options = { ...byId(board.id), ...sentOnce, signal: running.current.signal };
    let all: TrelloFetched = { attached: 0, failed: [] };
    do {
      const body = { key: field("key").trim(), token: field("token").trim(), after: all.next };
      const turn = await unwrap(api.POST("/api/v1/boards/{id}/trello-files", { ...options, body }));
      all = { attached: all.attached + turn.attached, failed: [...all.failed, ...turn.failed], next: turn.next };
      setOutcome(all);
    } while (all.next);
  }

  return (
    <Dialog title="Fetch files from Trello" onClose={onClose}>
      <Form submitLabel="Fetch files" onSubmit={fetchAll}>
        <p className="faint">
          Uploads that cards link to become attachments. Make a key and a token at{" "}
          <a href="https://trello.com/power-ups/admin" target="_blank" rel="noreferrer">
            trello.com/power-ups/admin
          </a>
          . They go only to Trello, and are not stored.
        </p>
        <Field label="API key" name="key" autoComplete="off" spellCheck={false} required />
        <Field label="Token" name="token" type="password" autoComplete="off" required />
        <p role="status">{outcome && describe(outcome)}</p>
      </Form>
      <Warnings
        title="Still at Trello"
        warnings={(outcome?.failed ?? [])
          .slice(0, failuresShown)
          .map(({ card_number, name, reason }) => `${name}, on card ${card_number}: ${reason}`)}
      />
    </Dialog>
  );
}

function describe({ attached, failed, next }: TrelloFetched): string {
  const failures = failed.length > 0 ? `, and ${counted(failed.length, "file")} failed` : "";
  return `${counted(attached, "file")} attached${failures}${next ? " so far…" : "."}`;
}
