import type { Webhook } from "@/api/types";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "@/ui/overlays/Dialog";
import { SecretDialog } from "@/ui/overlays/SecretDialog";
import { createWebhook, editWebhook } from "./webhooks";

export function NewWebhookDialog({ boardId, onClose }: { boardId: number; onClose(): void }) {
  const create = async (field: (name: string) => string) => ({
    label: "Signing secret",
    value: await createWebhook(boardId, field("url")),
    note: "Copy this secret now: it is not shown again. With it, any Standard Webhooks library can check that a request came from here.",
  });
  return (
    <SecretDialog title="New webhook" submitLabel="Create webhook" onCreate={create} onClose={onClose}>
      <AddressField hint="Each card event is posted here as JSON." />
    </SecretDialog>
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
