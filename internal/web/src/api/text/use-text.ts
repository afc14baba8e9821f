import { useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { useDraft, useDraftStore } from "@/api/drafts";
import { hasPlaceholders, whenUploaded } from "@/api/files/placeholders";
import { Clash, type Resolution, saveDraft, type TextDraft } from "./save-draft";
import type { TextField, TextSubject } from "./subject";

interface Choice {
  clash: Clash;
  resolution: Resolution;
}

/** One versioned text. With nothing typed it follows the server; what is typed waits, and merges on its own save. */
export function useText(subject: TextSubject, field: TextField) {
  const name = `${subject.kind}.${subject.id}.${field}`;
  const store = useDraftStore<TextDraft>(name);
  const [draft] = useDraft<TextDraft>(name);
  const saved = subject[field];

  const saving = useMutation({
    scope: { id: name },
    async mutationFn(choice: Choice | undefined) {
      const text = store.read()?.text ?? "";
      if (!hasPlaceholders(text)) return saveDraft(subject, field, store, choice?.resolution);
      const asked = await whenUploaded(text, () => store.read()?.text);
      if (asked !== undefined) await saveDraft(subject, field, store, undefined, asked);
    },
  });
  const lastClash = saving.isPending ? saving.variables?.clash : saving.error;
  const clash = lastClash instanceof Clash && lastClash.typed === draft?.text ? lastClash : undefined;

  // The reply was lost, but the server has since shown the very text that was sent.
  const wasSaved = draft?.text === saved && draft.sent?.typed === saved && !draft.sent.resolution && !saving.isPending;
  useEffect(() => {
    if (wasSaved) store.update(() => null);
  }, [wasSaved, store]);

  function discard() {
    store.update(() => null);
    saving.reset();
  }

  return {
    text: draft?.text ?? saved,
    saved,
    isUnsaved: draft !== null,
    isSaving: saving.isPending,
    awaitsUploads: saving.isPending && hasPlaceholders(draft?.text ?? ""),
    clash,
    type: (text: string) =>
      store.update((now) => (text === saved && !now?.sent ? null : { version: subject.version, ...now, text })),
    discard,
    async save() {
      if (store.read()) await saving.mutateAsync(undefined);
    },
    async resolve(text: string, setAside?: string) {
      if (clash)
        await saving.mutateAsync({ clash, resolution: { typed: clash.typed, version: clash.version, text, setAside } });
    },
    leaveClash: saving.reset,
    async restore(text: string) {
      const unsaved = store.read()?.text;
      const set_aside = unsaved?.trim() ? { [field]: unsaved } : undefined;
      await subject.save({ [field]: text, version: subject.version, set_aside });
      if (store.read()?.text === unsaved) discard();
    },
  };
}
