import { useRef, useState } from "react";
import type { List } from "@/api/cache/view";
import { useDraft } from "@/api/drafts";
import type { Column, ViewSpec } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { Notice } from "@/ui/display/Notice";
import { focusAtEnd, pressed } from "@/ui/keyboard/keys";
import { useReturnFocus } from "@/ui/overlays/use-return-focus";
import { addCard } from "./add-card";

export type End = "top" | "bottom";

export const useCardDraft = (column: Column, { lane }: ViewSpec) =>
  useDraft<string>(`column.${column.id}.new-card${lane ? `.${lane}` : ""}`);

interface Props {
  column: Column;
  spec: ViewSpec;
  list: List;
  end: End;
  onOpenCard(id: number): void;
  onClose(): void;
}

/** Adds a card for each line. The field empties at once for the next title, and a refused title comes back to it. */
export function Composer({ column, spec, list, end, onOpenCard, onClose }: Props) {
  const [draft, setDraft] = useCardDraft(column, spec);
  const [refusal, setRefusal] = useState<string>();
  const frame = useRef<HTMLDivElement>(null);
  useReturnFocus(frame, ".add-card");

  function submit() {
    const titles = (draft ?? "").split("\n").map((line) => line.trim());
    setDraft(() => null);
    setRefusal(undefined);
    for (const title of titles) if (title) void add(title);
  }

  async function add(title: string) {
    try {
      const anchor = { before_id: end === "top" ? list.cards[0]?.id : undefined };
      await addCard(title, { column, spec, anchor }, onOpenCard);
    } catch (error) {
      setDraft((typed) => (typed ? `${typed}\n${title}` : title));
      setRefusal((error as Error).message);
    }
  }

  function cancel() {
    setDraft(() => null);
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
        onChange={({ target }) => setDraft(() => target.value || null)}
        onKeyDown={(event) => {
          if (pressed(event, "Escape")) onClose();
          if (!pressed(event, "Enter")) return;
          event.preventDefault();
          submit();
        }}
      />
      {refusal && <Notice tone="danger">{`Not saved. ${refusal}`}</Notice>}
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
