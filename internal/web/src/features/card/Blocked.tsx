import { Ban } from "lucide-react";
import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Card } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { Fact } from "@/ui/display/Fact";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { TextWithChips } from "./NamedCards";
import { Value, ValueButton } from "./Property";
import type { FieldProps } from "./use-field";

export function Blocked({ card, editable }: FieldProps<Card>) {
  const flag = (
    <Fact icon={Ban} label="Blocked" tone="danger">
      Blocked
    </Fact>
  );
  if (!editable) return <Value>{card.blocked ? flag : <span className="faint">No</span>}</Value>;

  const trigger = (
    <ValueButton name="Blocked" words={card.blocked ? "change the reason" : null} prompt="Mark as blocked">
      {flag}
    </ValueButton>
  );
  return (
    <Popup label="Blocked" trigger={trigger}>
      {(close) => <ReasonForm card={card} onDone={close} />}
    </Popup>
  );
}

function ReasonForm({ card, onDone }: { card: Card; onDone(): void }) {
  const [draft, setDraft] = useDraft<string>(`card.${card.id}.blocked_reason`);
  const field = useAutoFocus();
  const reason = draft ?? card.blocked_reason;

  function finish() {
    setDraft(() => null);
    onDone();
  }

  return (
    <div className="blocked-form">
      <Form
        submitLabel={card.blocked ? "Save" : "Block"}
        onSubmit={() => editCard(card.id, { blocked: true, blocked_reason: reason.trim() || null }).then(finish)}
        onCancel={finish}
      >
        <Field
          label="Reason"
          name="blocked_reason"
          placeholder="What is it waiting for?"
          autoComplete="off"
          ref={field}
          maxLength={1000}
          value={reason}
          onChange={({ target: { value } }) => setDraft(() => value)}
        />
      </Form>
    </div>
  );
}

/** Says why the card is blocked, where nobody can miss it. */
export function BlockedBanner({ card, editable }: Omit<FieldProps, "board">) {
  if (!card.blocked) return null;
  const unblock = () => attempt("The card is still blocked", () => editCard(card.id, { blocked: false }));
  return (
    <div className="blocked-banner">
      <Ban />
      <p>
        <strong>Blocked</strong>
        {card.blocked_reason && <TextWithChips text={`: ${card.blocked_reason}`} />}
      </p>
      {editable && <Button onPress={keepFocusInside(unblock)}>Unblock</Button>}
    </div>
  );
}
