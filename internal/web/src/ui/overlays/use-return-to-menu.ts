import { useEffect, useState } from "react";
import { focusIsLost } from "./use-return-focus";

function buttonOfOpenMenu() {
  const id = document.activeElement?.closest('[role="menu"]')?.getAttribute("aria-labelledby");
  return id ? document.getElementById(id) : null;
}

/** For a dialog that a menu's item opened. That item is gone when it closes, so the menu's button gets the focus. */
export function useReturnToMenu() {
  const [button] = useState(buttonOfOpenMenu);
  useEffect(
    () => () => void requestAnimationFrame(() => focusIsLost() && button?.focus({ preventScroll: true })),
    [button],
  );
}
