import { useState } from "react";
import type { Webhook } from "@/api/types";
import { CopyField } from "@/ui/controls/CopyField";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";
import { createWebhook, editWebhook } from "./webhooks";

export function NewWebhookDialog({ boardId, onClose }: { boardId: number; onClose(): void }) {
  const [secret, setSecret] = useState<string>();
  return (
    <Dialog title="New webhook" onClose={onClose}>
      {secret ? (
        <>
          <CopyField label="Signing secret" value={secret} />
          <p className="faint">
            Copy this secret now: it is not shown again. With it, any Standard Webhooks library can check that a request
            came from here.
          </p>
        </>
      ) : (
        <Form
          submitLabel="Create webhook"
          onCancel={onClose}
          onSubmit={(field) => createWebhook(boardId, field("url")).then(setSecret)}
        >
          <AddressField hint="Each card event is posted here as JSON." />
        </Form>
      )}
    </Dialog>
  );
}

export function AddressDialog({ webhook, onClose }: { webhook: Webhook; onClose(): void }) {
  return (
    <Dialog title="Change address" onClose={onClose}>
      <Form
        submitLabel="Save"
        onCancel={onClose}
        onSubmit={(field) => editWebhook(webhook.id, { url: field("url") }).then(onClose)}
      >
        <AddressField hint="The secret stays the same. Waiting deliveries go here too." defaultValue={webhook.url} />
      </Form>
    </Dialog>
  );
}

function AddressField(props: { hint: string; defaultValue?: string }) {
  return (
    <Field
      {...props}
      label="Address"
      name="url"
      type="url"
      placeholder="https://"
      required
      maxLength={2000}
      autoFocus
    />
  );
}
