import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useDraft, useDraftStore } from "@/api/drafts";
import { hasPlaceholders, whenUploaded } from "@/api/files/placeholders";
import { newIdempotencyKey } from "@/api/idempotent";
import { isRefusal, UnknownOutcome } from "@/api/problem";
import type { Comment } from "@/api/types";
import { toast } from "@/ui/overlays/toasts";
import type { CommentDraft } from "./comment-drafts";

export type Writing = ReturnType<typeof useCommentEditing>;

/** The writing of a new comment, or of a change to the `saved` one. A draft from before opens it again. */
export function useCommentEditing(draftName: string, send: (draft: CommentDraft) => Promise<void>, saved?: Comment) {
  const [draft, setDraft] = useDraft<CommentDraft>(draftName);
  const store = useDraftStore<CommentDraft>(draftName);
  const [opened, setOpened] = useState(false);
  const sending = useMutation({
    mutationFn: send,
    onSuccess(_, sent) {
      setDraft((now) => (now?.key === sent.key ? null : now));
      setOpened(false);
    },
    onError(error) {
      if (isRefusal(error)) setDraft((now) => now && { ...now, sent: undefined });
      report(error);
    },
  });

  function post(text: CommentDraft) {
    // Text that only adds to what was sent before completes that comment. Any other is a new one.
    const { body, key, sent } = text;
    const submitted = { ...text, sent: sent && body.startsWith(sent.body.trimEnd()) ? sent : { body, key } };
    setDraft((now) => now && { ...now, sent: submitted.sent });
    sending.mutate(submitted);
  }

  const uploading = useMutation({
    mutationFn: (body: string) => whenUploaded(body, () => store.read()?.body),
    onSuccess(body) {
      const now = store.read();
      if (now && body?.trim()) post(body === now.body ? now : { ...now, body, key: newIdempotencyKey() });
    },
    onError: report,
  });
  const isSending = sending.isPending || uploading.isPending;

  // The editor takes the focus with it when it closes, so the button that opens it gets it back.
  const isOpen = opened || draft !== null;
  const opener = useRef<HTMLButtonElement>(null);
  const wasOpen = useRef(isOpen);
  useEffect(() => {
    if (wasOpen.current && !isOpen && document.activeElement === document.body) opener.current?.focus();
    wasOpen.current = isOpen;
  }, [isOpen]);

  return {
    opener,
    body: draft?.body ?? saved?.body ?? "",
    isOpen,
    wasJustOpened: opened,
    isUnsaved: draft !== null,
    isSending,
    awaitsUploads: uploading.isPending,
    open: () => setOpened(true),
    type(body: string) {
      setOpened(true);
      const of = saved && { id: saved.id, card_id: saved.card_id, created_at: saved.created_at };
      // The draft of a deleted comment stays while it is empty, since its editor would go with it.
      const isUnchanged = (now: CommentDraft | null) => (saved ? body === saved.body : body === "" && !now?.of);
      setDraft((now) => (isUnchanged(now) ? null : { of, ...now, body, key: newIdempotencyKey() }));
    },
    discard() {
      setOpened(false);
      setDraft(() => null);
      if (!draft?.body.trim()) return;
      const run = () =>
        setDraft((now) => (now ? { ...now, body: `${draft.body}\n\n${now.body}`, key: newIdempotencyKey() } : draft));
      toast({ title: saved ? "Changes discarded" : "Comment discarded", action: { label: "Undo", run } });
    },
    submit() {
      if (!draft) return setOpened(false);
      if (!draft.body.trim() || isSending) return;
      if (hasPlaceholders(draft.body)) uploading.mutate(draft.body);
      else post(draft);
    },
  };
}

/** In a toast, because the dialog may have closed by now. */
function report(error: Error) {
  const title = error instanceof UnknownOutcome ? "The comment may not be saved" : "The comment was not saved";
  toast({ tone: "danger", title, detail: `${error.message} Your text is kept.` });
}
