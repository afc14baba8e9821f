import { useState } from "react";
import type { List } from "@/api/cache/view";
import { createCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import type { Column } from "@/api/types";
import { Button } from "@/ui/Button";
import { focusAtEnd, pressed } from "@/ui/keys";
import { Notice } from "@/ui/Notice";
import { toast } from "@/ui/toasts";

export type End = "top" | "bottom";

export const useCardDraft = (column: Column) => useDraft<string>(`column.${column.id}.new-card`);

interface Props {
  column: Column;
  list: List;
  end: End;
  onOpenCard(id: number): void;
  onClose(): void;
}

/** Adds a card for each line. The field empties at once for the next title, and a refused title comes back to it. */
export function Composer({ column, list, end, onOpenCard, onClose }: Props) {
  const [draft, setDraft] = useCardDraft(column);
  const [refusal, setRefusal] = useState<string>();

  function submit() {
    const titles = (draft ?? "").split("\n").map((line) => line.trim());
    setDraft(() => null);
    setRefusal(undefined);
    for (const title of titles) if (title) void add(title);
  }

  async function add(title: string) {
    try {
      const card = await createCard(column, { title, before_id: end === "top" ? list.cards[0]?.id : undefined });
      if (end === "bottom" && list.more) {
        const action = { label: "Open", run: () => onOpenCard(card.id) };
        toast({ title: `#${card.number} is at the end of ${column.name}`, action });
      }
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
    <div className="composer">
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
