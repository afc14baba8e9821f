import { useRouter } from "@tanstack/react-router";
import { useEffect, useEffectEvent } from "react";
import { namesOverlay } from "./use-overlay-param";

/** The open dialogs, with the topmost last. */
const dialogs: symbol[] = [];

/** Has Back close the topmost dialog and stay on the page. While the URL stands for a dialog, Back closes that one. */
export function useBackCloses(onClose: (() => void) | undefined) {
  const { history } = useRouter();
  const tryClosing = useEffectEvent(() => {
    onClose?.();
    return onClose !== undefined;
  });

  useEffect(() => {
    const dialog = Symbol();
    dialogs.push(dialog);
    const unblock = history.block({
      enableBeforeUnload: false,
      blockerFn: ({ action, currentLocation }) =>
        action === "BACK" && dialogs.at(-1) === dialog && !namesOverlay(currentLocation.search) && tryClosing(),
    });
    return () => {
      dialogs.splice(dialogs.indexOf(dialog), 1);
      unblock();
    };
  }, [history]);
}
