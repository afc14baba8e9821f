import { useMutation } from "@tanstack/react-query";
import { editCard } from "@/api/cards";
import { useDraft } from "@/api/drafts";
import { takeReply } from "@/api/live/replies";
import { hasStatus } from "@/api/problem";
import type { CardDetail } from "@/api/types";
import { toast } from "@/ui/toasts";

interface Draft {
  text: string;
  /** The text and the version that the typing started from. */
  base: string;
  version: number;
}

export type CardText = ReturnType<typeof useCardText>;

/** One of a card's two versioned texts. With nothing typed it follows the server; what is typed waits for its save. */
export function useCardText(card: CardDetail, field: "title" | "description") {
  const [draft, setDraft] = useDraft<Draft>(`card.${card.id}.${field}`);
  const saved = card[field];

  async function send({ text, base, version }: Draft): Promise<CardDetail> {
    try {
      return await editCard(card.id, { [field]: text, version });
    } catch (error) {
      const current = hasStatus(error, 409) && error.problem?.current;
      if (!current) throw error;
      takeReply(current);
      // An earlier try went through, and its reply was lost.
      if (current[field] === text) return current;
      // The two texts share one version, and only the other one changed.
      if (current[field] === base && current.version !== version) return send({ text, base, version: current.version });
      throw error;
    }
  }

  const saving = useMutation({
    mutationFn: send,
    // Whatever was typed while the save was on its way now builds on it.
    onSuccess: (reply, sent) =>
      setDraft((now) =>
        !now || now.text === sent.text ? null : { ...now, base: reply[field], version: reply.version },
      ),
    // A toast, because the dialog may have closed by now.
    onError(error) {
      const detail = hasStatus(error, 409) ? "Someone else changed it first." : error.message;
      toast({
        tone: "danger",
        title: `The ${field} of #${card.number} was not saved`,
        detail: `${detail} Your text is kept.`,
      });
    },
  });

  return {
    text: draft?.text ?? saved,
    isUnsaved: draft !== null,
    isSaving: saving.isPending,
    /** Someone else's text, when it has replaced the one that ours started from. */
    theirs:
      draft && saved !== draft.base && saved !== draft.text && card.version > draft.version && !saving.isPending
        ? saved
        : null,
    type: (text: string) =>
      setDraft((now) =>
        text === saved && !saving.isPending ? null : { base: saved, version: card.version, ...now, text },
      ),
    discard: () => setDraft(() => null),
    save(onSuccess?: () => void) {
      if (!draft) onSuccess?.();
      else if (!saving.isPending) saving.mutate(draft, { onSuccess });
    },
    overwrite(onSuccess?: () => void) {
      if (draft) saving.mutate({ ...draft, base: saved, version: card.version }, { onSuccess });
    },
  };
}
