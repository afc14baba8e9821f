import { useMutation } from "@tanstack/react-query";
import { useEffect, useRef, useState } from "react";
import { useDraft } from "@/api/drafts";
import { newIdempotencyKey } from "@/api/idempotent";
import { toast } from "@/ui/overlays/toasts";
import type { CommentDraft } from "./comment-requests";

export type Writing = ReturnType<typeof useWriting>;

/** The writing of a new comment, or of a change to the `saved` one. A draft from before opens it again. */
export function useWriting(draftName: string, saved: string, send: (draft: CommentDraft) => Promise<void>) {
  const [draft, setDraft] = useDraft<CommentDraft>(draftName);
  const [opened, setOpened] = useState(false);
  const sending = useMutation({
    mutationFn: send,
    onSuccess(_, sent) {
      setDraft((now) => (now?.key === sent.key ? null : now));
      setOpened(false);
    },
    // A toast, because the dialog may have closed by now.
    onError: ({ message }) =>
      toast({ tone: "danger", title: "The comment was not saved", detail: `${message} Your text is kept.` }),
  });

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
    body: draft?.body ?? saved,
    isOpen,
    wasJustOpened: opened,
    isUnsaved: draft !== null,
    isSending: sending.isPending,
    open: () => setOpened(true),
    type(body: string) {
      setOpened(true);
      setDraft(() => (body === saved ? null : { body, key: newIdempotencyKey() }));
    },
    discard() {
      setOpened(false);
      setDraft(() => null);
    },
    submit() {
      if (!draft) setOpened(false);
      else if (draft.body.trim() && !sending.isPending) sending.mutate(draft);
    },
  };
}
