import { useEffect, useRef, useState } from "react";
import { toast } from "@/ui/overlays/toasts";

/** Part of a merged text. With a clash, `text` keeps both sides. */
export interface Piece {
  text: string;
  clash?: { mine: string; theirs: string };
}

/** A saved text, with whatever has been typed over it. */
export interface EditableText {
  text: string;
  saved: string;
  isUnsaved: boolean;
  isSaving: boolean;
  /** The save is waiting for files that the text mentions. */
  awaitsUploads: boolean;
  /** Why the last save was refused: the whole text, as it merges with that version. */
  clash?: { pieces: Piece[]; version: number };
  type(text: string): void;
  discard(): void;
  save(): Promise<void>;
  /** Saves the outcome of the clash, and keeps `setAside` as a version before it. */
  resolve(text: string, setAside?: string): Promise<void>;
  leaveClash(): void;
  /** Saves an earlier text. Whatever was unsaved is kept as a version before it. */
  restore(text: string): Promise<void>;
}

/** Why the last save of `what` failed. If its editor has closed by then, a toast says so instead. */
export function useSaveFailure(what: string) {
  const [failure, setFailure] = useState<string>();
  const shown = useRef(false);
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
    };
  }, []);

  function watch(save: Promise<void>, onSaved?: () => void) {
    setFailure(undefined);
    save.then(onSaved, ({ name, message }: Error) => {
      const detail = `${message} Your text is kept.`;
      const outcome = name === "UnknownOutcome" ? "may not be saved" : "was not saved";
      if (shown.current) setFailure(detail);
      else toast({ tone: "danger", title: `${what} ${outcome}`, detail });
    });
  }
  return { failure, watch, clear: () => setFailure(undefined) };
}
