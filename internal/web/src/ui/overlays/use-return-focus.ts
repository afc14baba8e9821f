import { type RefObject, useLayoutEffect, useState } from "react";

export const focusIsLost = () => document.activeElement === document.body;

/**
 * For a field that comes and goes in place. If it takes the focus away with it, the focus returns to where it was,
 * or else to the first `fallback` in the field's parent.
 */
export function useReturnFocus(field: RefObject<HTMLElement | null>, fallback: string) {
  const [opener] = useState(() => (focusIsLost() ? null : (document.activeElement as HTMLElement)));
  useLayoutEffect(() => {
    const parent = field.current?.parentElement;
    return () =>
      queueMicrotask(() => {
        const successor = opener?.isConnected ? opener : parent?.querySelector<HTMLElement>(fallback);
        if (focusIsLost()) successor?.focus({ preventScroll: true });
      });
  }, [field, opener, fallback]);
}
