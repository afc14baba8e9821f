import { useMutation } from "@tanstack/react-query";
import { type ChangeEvent, useRef } from "react";
import { canRetry, dismissTitled, failureTitle, toast } from "@/ui/overlays/toasts";
import { useOnUnmount } from "./use-on-unmount";

export interface InPlaceEdit {
  /** What is saved. */
  value: string;
  /** From `useDraft`. It holds what is typed until the server has it, so a failure or a reload loses nothing. */
  draft: readonly [string | null, (update: (now: string | null) => string | null) => void];
  /** The title of the toast that says why a save failed. */
  failure: string;
  onSave(text: string): Promise<unknown>;
}

interface Options extends InPlaceEdit {
  /** What was typed is saved, or was given up. */
  onDone?(): void;
  /** The text would create something, so it only stays a draft when the field goes away. */
  creates?: boolean;
}

/** The behaviour of every short field that is edited where it is shown: Enter saves it, and so does leaving. */
export function useInPlaceEdit({ value, draft: [typed, setTyped], failure, onSave, onDone, creates }: Options) {
  // A draft from an earlier visit must not overwrite someone's newer value just because its dialog was opened.
  const typedSinceSave = useRef(false);

  const request = useMutation({
    mutationFn: (text: string) => onSave(text.trim()),
    onMutate: () => dismissTitled(failure),
    onSuccess: (_, sent) => drop(sent),
    onError(error, sent) {
      const action = canRetry(error)
        ? { label: "Retry", run: () => request.mutate(sent) }
        : { label: "Discard", run: () => drop(sent) };
      toast({ tone: "danger", title: failureTitle(failure, error), detail: error.message, action });
    },
  });
  const isSent = typed === request.variables;

  function drop(text: string | null) {
    setTyped((now) => (now === text ? null : now));
    onDone?.();
  }

  function save() {
    typedSinceSave.current = false;
    if (isSent && request.isPending) return;
    if (typed === null || (typed.trim() === value && !request.isPending)) drop(typed);
    else request.mutate(typed);
  }

  const leave = () => typedSinceSave.current && save();
  useOnUnmount(() => creates || leave());

  const isWaiting = typed !== null && !request.isPending;
  return {
    save,
    leave,
    isSaving: request.isPending,
    isRefused: isSent && request.isError,
    input: {
      value: typed ?? value,
      autoComplete: "off",
      "aria-invalid": isSent && request.isError,
      "data-unsaved": isWaiting || undefined,
      // The toast leaves, so the field also says why.
      title: isWaiting ? (isSent && request.error?.message) || "Not saved yet. Enter saves." : undefined,
      onChange({ target }: ChangeEvent<HTMLInputElement>) {
        const text = target.value;
        typedSinceSave.current = true;
        dismissTitled(failure);
        setTyped(() => text);
      },
    },
  };
}
