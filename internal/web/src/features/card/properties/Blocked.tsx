import { Ban } from "lucide-react";
import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Card } from "@/api/types";
import { TextWithChips } from "@/features/card/relations/NamedCards";
import type { FieldProps } from "@/features/card/use-field";
import { Button } from "@/ui/controls/Button";
import { Field } from "@/ui/controls/Field";
import { Form } from "@/ui/controls/Form";
import { useAutoFocus } from "@/ui/controls/use-auto-focus";
import { BlockerCount } from "@/ui/display/BlockerCount";
import { Fact } from "@/ui/display/Fact";
import { counted } from "@/ui/display/format";
import { keepFocusInside } from "@/ui/overlays/keep-focus-inside";
import { Popup } from "@/ui/overlays/Popup";
import { attempt } from "@/ui/overlays/toasts";
import { Value, ValueButton } from "./Property";

interface Props extends FieldProps<Card> {
  /** How many open blockers to show beside the flag, where they are not listed. */
  blockers?: number;
}

export function Blocked({ card, editable, blockers = 0 }: Props) {
  const facts = (card.blocked || blockers > 0) && (
    <>
      {card.blocked && (
        <Fact icon={Ban} label="Blocked" tone="danger">
          Blocked
        </Fact>
      )}{" "}
      <BlockerCount count={blockers} />
    </>
  );
  if (!editable) return <Value>{facts || <span className="faint">No</span>}</Value>;

  const words = [blockers > 0 && counted(blockers, "blocker"), card.blocked && "change the reason"];
  const trigger = (
    <ValueButton name="Blocked" words={words.filter(Boolean).join(", ")} prompt="Mark as blocked">
      {facts}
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
