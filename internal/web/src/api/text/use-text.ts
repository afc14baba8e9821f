import { useMutation } from "@tanstack/react-query";
import { useDraft } from "@/api/drafts";
import { hasStatus } from "@/api/problem";
import type { Piece } from "@/api/types";
import type { TextField, TextSubject } from "./subject";

interface Draft {
  text: string;
  /** The version that the typing started from. */
  version: number;
}

/** One versioned text. With nothing typed it follows the server; what is typed waits, and merges on its own save. */
export function useText(subject: TextSubject, field: TextField) {
  const [draft, setDraft] = useDraft<Draft>(`${subject.kind}.${subject.id}.${field}`);
  const saved = subject[field];

  const saving = useMutation({
    mutationFn: ({ text, version }: Draft) => subject.save({ [field]: text, version }),
    onSuccess: (reply, sent) =>
      setDraft((now) => {
        if (!now || now.text === sent.text) return null;
        // What was typed meanwhile builds on this save, unless the save took in changes that the typing lacks.
        return reply[field] === sent.text ? { ...now, version: reply.version } : now;
      }),
  });
  const clash = draft && clashOf(saving.error, field);

  return {
    text: draft?.text ?? saved,
    isUnsaved: draft !== null,
    isSaving: saving.isPending,
    /** After a clash, the whole text as settled pieces and choices. */
    pieces: clash?.pieces,
    type: (text: string) =>
      setDraft((now) => (text === saved && !saving.isPending ? null : { version: subject.version, ...now, text })),
    discard() {
      setDraft(() => null);
      saving.reset();
    },
    async save() {
      if (draft && !saving.isPending) await saving.mutateAsync(draft);
    },
    /** Saves the outcome of a clash. */
    async settle(text: string) {
      if (!clash) return;
      const settled = { text, version: clash.version };
      setDraft(() => settled);
      await saving.mutateAsync(settled);
    },
    leaveClash: saving.reset,
  };
}

function clashOf(error: unknown, field: TextField): { pieces: Piece[]; version: number } | null {
  if (!hasStatus(error, 409) || error.problem?.code !== "clash") return null;
  const { pieces = [], clashes = [], version = 0 } = error.problem;
  if (field === "body") return { pieces, version };
  return { pieces: clashes.map((clash) => ({ clash, text: `${clash.mine} / ${clash.theirs}` })), version };
}
