import { useState } from "react";
import type { Webhook } from "@/api/types";
import { Checkbox } from "@/ui/controls/Checkbox";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { Select } from "@/ui/controls/Select";
import { Dialog } from "@/ui/overlays/Dialog";
import { ShownSecret } from "@/ui/overlays/SecretDialog";
import { eventNames, eventTypes, formatOf, formatOptions, formats } from "./choices";
import { createWebhook, editWebhook, type Settings } from "./webhooks";

export function NewWebhookDialog({ boardId, onClose }: { boardId: number; onClose(): void }) {
  const [secret, setSecret] = useState<string>();
  async function create(settings: Settings) {
    const made = await createWebhook(boardId, settings);
    // Chat services check no signature.
    if (settings.format === "json") setSecret(made);
    else onClose();
  }
  return (
    <Dialog title="New webhook" sticky={secret !== undefined} onClose={onClose}>
      {secret ? (
        <ShownSecret
          label="Signing secret"
          value={secret}
          note="Copy this secret now: it is not shown again. With it, any Standard Webhooks library can check that a request came from here."
          onDone={onClose}
        />
      ) : (
        <SettingsForm
          initial={{ url: "", format: "json", events: eventTypes }}
          submitLabel="Create webhook"
          onSubmit={create}
          onCancel={onClose}
        />
      )}
    </Dialog>
  );
}

export function EditWebhookDialog({ webhook, onClose }: { webhook: Webhook; onClose(): void }) {
  return (
    <Dialog title="Edit webhook" onClose={onClose}>
      <SettingsForm
        initial={webhook}
        note="The secret stays the same. Waiting deliveries take the new address and format."
        submitLabel="Save"
        onSubmit={(settings) => editWebhook(webhook.id, settings).then(onClose)}
        onCancel={onClose}
      />
    </Dialog>
  );
}

interface FormProps {
  initial: Settings;
  note?: string;
  submitLabel: string;
  onSubmit(settings: Settings): Promise<void>;
  onCancel(): void;
}

function SettingsForm({ initial, note, submitLabel, onSubmit, onCancel }: FormProps) {
  const [format, setFormat] = useState(initial.format);
  const [events, setEvents] = useState(initial.events);
  async function submit(field: (name: string) => string) {
    if (events.length === 0) throw new Error("Choose at least one event.");
    await onSubmit({ url: field("url"), format, events });
  }
  return (
    <Form submitLabel={submitLabel} onSubmit={submit} onCancel={onCancel}>
      <Field
        label="Address"
        name="url"
        type="url"
        placeholder="https://"
        hint={formats[format].hint}
        defaultValue={initial.url}
        onChange={({ target }) => setFormat(formatOf(target.value) ?? format)}
        required
        maxLength={2000}
        autoFocus
      />
      <fieldset className="field">
        <legend>Format</legend>
        <Select label="Format" variant="secondary" options={formatOptions} value={format} onChange={setFormat} />
      </fieldset>
      <fieldset className="field webhook-events">
        <legend>Events</legend>
        {eventTypes.map((type) => (
          <Checkbox
            key={type}
            label={eventNames[type]}
            checked={events.includes(type)}
            onChange={(checked) => setEvents(checked ? [...events, type] : events.filter((other) => other !== type))}
          />
        ))}
      </fieldset>
      {note && <p className="faint">{note}</p>}
    </Form>
  );
}
