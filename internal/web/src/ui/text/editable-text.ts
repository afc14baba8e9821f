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
  isUnsaved: boolean;
  isSaving: boolean;
  pieces?: Piece[];
  type(text: string): void;
  discard(): void;
  save(): Promise<void>;
  settle(text: string): Promise<void>;
  leaveClash(): void;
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
    save.then(onSaved, ({ message }: Error) => {
      const detail = `${message} Your text is kept.`;
      if (shown.current) setFailure(detail);
      else toast({ tone: "danger", title: `${what} was not saved`, detail });
    });
  }
  return { failure, watch, clear: () => setFailure(undefined) };
}
