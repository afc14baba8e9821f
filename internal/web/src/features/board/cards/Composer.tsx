import { useRef, useState } from "react";
import { useDraft } from "@/api/drafts";
import { useUnconfirmed } from "@/api/outcome";
import { UnknownOutcome } from "@/api/problem";
import type { Board, Card, Column, ViewSpec } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { focusAtEnd, pressed } from "@/ui/keyboard/keys";
import { useReturnFocus } from "@/ui/overlays/use-return-focus";
import { addCard, type End } from "./add-card";
import { useQuickAdd } from "./quick-add/use-quick-add";
import { titlesOf } from "./titles-of";
import { useTemplate } from "./use-template";

const draftName = (column: Column, { lane }: ViewSpec) => `column.${column.id}.new-card${lane ? `.${lane}` : ""}`;

export const useCardDraft = (column: Column, spec: ViewSpec) => useDraft<string>(draftName(column, spec));

interface Props {
  board: Board;
  column: Column;
  spec: ViewSpec;
  end: End;
  dueDate?: string;
  onOpenCard(id: number): void;
  onAdded?(card: Card): void;
  onClose(): void;
}

/** Adds a card for each line. The field empties at once for the next title, and a refused title comes back to it. */
export function Composer({ board, column, spec, end, dueDate, onOpenCard, onAdded, onClose }: Props) {
  const [draft, setDraft] = useCardDraft(column, spec);
  const [refusal, setRefusal] = useState<string>();
  const [waiting, setWaiting] = useState<readonly { title: string }[]>([]);
  const unconfirmed = useUnconfirmed((count) => count > 0);
  const { current: added } = useRef<number[]>([]);
  const frame = useRef<HTMLDivElement>(null);
  useReturnFocus(frame, ".add-card");
  const refocus = () => frame.current?.querySelector("textarea")?.focus();
  const quickAdd = useQuickAdd(board, draftName(column, spec), draft ?? "", refocus);
  const template = useTemplate(board, draft ?? "", writeLiterally, refocus);

  function writeLiterally(text: string) {
    write(text);
    if (text) quickAdd.keep(text);
  }

  function write(text: string) {
    setDraft(() => text || null);
    if (!text) quickAdd.forget();
  }

  function submit() {
    const titles = titlesOf(draft ?? "");
    write("");
    setRefusal(undefined);
    for (const title of titles) void add(title);
  }

  async function add(title: string) {
    const entry = { title };
    function handBack() {
      setDraft((typed) => (typed ? `${typed}\n${title}` : title));
      quickAdd.keepAgain(title);
    }
    setWaiting((entries) => [...entries, entry]);
    // Until the server has it, the title is only in memory, so it goes back into the draft if the page closes.
    addEventListener("pagehide", handBack);
    try {
      const card = { ...(await quickAdd.cardOf(title)), template_id: template.id };
      await addCard(card, { column, spec, end, dueDate, added, onAdded }, onOpenCard);
    } catch (error) {
      handBack();
      setRefusal(error instanceof UnknownOutcome ? error.message : `Not saved. ${(error as Error).message}`);
    } finally {
      removeEventListener("pagehide", handBack);
      setWaiting((entries) => entries.filter((other) => other !== entry));
    }
  }

  function cancel() {
    write("");
    onClose();
  }

  return (
    <div ref={frame} className="composer">
      <textarea
        ref={focusAtEnd}
        className="input text-area"
        aria-label="Card title"
        placeholder="Card title"
        enterKeyHint="done"
        value={draft ?? ""}
        onChange={({ target }) => write(target.value)}
        onPaste={({ clipboardData }) => quickAdd.keep(clipboardData.getData("text/plain"))}
        onDrop={({ dataTransfer }) => quickAdd.keep(dataTransfer.getData("text/plain"))}
        onKeyDown={(event) => {
          if (pressed(event, "Escape")) onClose();
          if (!pressed(event, "Enter")) return;
          event.preventDefault();
          submit();
        }}
      />
      {quickAdd.terms}
      {template.choice}
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      {unconfirmed && waiting.length > 0 && (
        <small role="status" className="faint">
          Waiting for the server: {waiting.map(({ title }) => title).join(", ")}
        </small>
      )}
      <div className="actions">
        <Button variant="ghost" onPress={cancel}>
          Cancel
        </Button>
        <Button variant="primary" preventFocusOnPress onPress={submit}>
          Add
        </Button>
      </div>
    </div>
  );
}
