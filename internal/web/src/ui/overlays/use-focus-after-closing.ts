import { useEffect, useState } from "react";
import { overlays } from "@/ui/keyboard/commands";
import { focusIsLost } from "./use-return-focus";

function buttonOfOpenMenu() {
  const id = document.activeElement?.closest('[role="menu"]')?.getAttribute("aria-labelledby");
  return id ? document.getElementById(id) : null;
}

const topOverlay = () => [...document.querySelectorAll<HTMLElement>(overlays)].at(-1);

/**
 * For a dialog whose opener is gone by the time it closes. If that was a menu's item, the menu's button gets the focus.
 * Otherwise whatever is still open does, since Escape reaches only the overlay that has it.
 */
export function useFocusAfterClosing() {
  const [button] = useState(buttonOfOpenMenu);
  useEffect(
    () => () => {
      requestAnimationFrame(() => {
        for (const successor of [button, topOverlay()]) if (focusIsLost()) successor?.focus({ preventScroll: true });
      });
    },
    [button],
  );
}
