import { useEffect, useRef } from "react";

/** A ref that focuses its field. `autoFocus` comes too early in a popover: the dialog under it takes the focus back. */
export function useAutoFocus() {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus({ preventScroll: true }), []);
  return field;
}
