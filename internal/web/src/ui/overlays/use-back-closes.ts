import { useRouter } from "@tanstack/react-router";
import { useEffect, useEffectEvent } from "react";
import { countOverlays } from "./use-overlay-param";

/** The open dialogs, with the topmost last. */
const dialogs: { inUrl: boolean; catchesBack: boolean }[] = [];

/** Whether Back would only close the topmost dialog, and leave the page and the dialogs under it. */
export const isBackCaught = () => dialogs.at(-1)?.catchesBack === true;

/** Has Back close the topmost dialog and stay on the page. One that the URL stands for closes as the URL changes. */
export function useBackCloses(onClose: (() => void) | undefined) {
  const { history } = useRouter();
  const closable = onClose !== undefined;
  const close = useEffectEvent(() => onClose?.());

  useEffect(() => {
    // A parameter stands for the first dialog that opens after it appears.
    const inUrl = dialogs.filter((other) => other.inUrl).length < countOverlays(history.location.search);
    const dialog = { inUrl, catchesBack: closable && !inUrl };
    dialogs.push(dialog);
    const unblock = history.block({
      enableBeforeUnload: false,
      blockerFn({ action }) {
        const caught = action === "BACK" && dialogs.at(-1) === dialog && dialog.catchesBack;
        if (caught) close();
        return caught;
      },
    });
    return () => {
      dialogs.splice(dialogs.indexOf(dialog), 1);
      unblock();
    };
  }, [history, closable]);
}
