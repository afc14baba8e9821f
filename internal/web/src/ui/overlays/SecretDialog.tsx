import { type ReactNode, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { CopyField } from "@/ui/controls/CopyField";
import { Form } from "@/ui/controls/Form";
import { Dialog } from "./Dialog";
import { useRisk } from "./leave-guard";

interface Secret {
  label: string;
  value: string;
  note: string;
}

interface Props {
  title: string;
  submitLabel: string;
  onCreate(field: (name: string) => string): Promise<Secret>;
  onClose(): void;
  /** The form's fields. */
  children: ReactNode;
}

/** A form that makes something which the server shows only once, and then shows it until it is dismissed on purpose. */
export function SecretDialog({ title, submitLabel, onCreate, onClose, children }: Props) {
  const [secret, setSecret] = useState<Secret>();
  return (
    <Dialog title={title} sticky={secret !== undefined} onClose={onClose}>
      {secret ? (
        <ShownSecret {...secret} onDone={onClose} />
      ) : (
        <Form submitLabel={submitLabel} onSubmit={(field) => onCreate(field).then(setSecret)} onCancel={onClose}>
          {children}
        </Form>
      )}
    </Dialog>
  );
}

export function ShownSecret({ label, value, note, onDone }: Secret & { onDone(): void }) {
  const [copied, setCopied] = useState(false);
  useRisk(copied ? undefined : "secret");
  return (
    <>
      <CopyField label={label} value={value} autoFocus onCopied={() => setCopied(true)} />
      <p className="faint">{note}</p>
      {/* Done appears about where the form's button was, so the rest of a double click must not press it. */}
      <div className="actions">
        <Button onClick={(event) => event.detail < 2 && onDone()}>Done</Button>
      </div>
    </>
  );
}
