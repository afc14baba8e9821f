import { useRouter } from "@tanstack/react-router";
import { useEffect, useRef } from "react";

/** The row that was opened from each entry of the browser's history. */
const opened = new Map<string | undefined, string>();

/** Gives a row the focus when Back returns from it, so that the keys go on from there. */
export function useReturnFocus(subject: string) {
  const link = useRef<HTMLAnchorElement>(null);
  const { history } = useRouter();
  useEffect(() => {
    const entry = history.location.state.__TSR_key;
    if (opened.get(entry) !== subject) return;
    opened.delete(entry);
    link.current?.focus();
  }, [history, subject]);
  return { link, remember: () => opened.set(history.location.state.__TSR_key, subject) };
}
