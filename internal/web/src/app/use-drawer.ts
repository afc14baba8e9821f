import { useLocation, useRouter } from "@tanstack/react-router";
import { useCallback, useEffect, useState } from "react";

declare module "@tanstack/react-router" {
  interface HistoryState {
    drawer?: true;
  }
}

/** The phone's menu. It has an entry in the browser's history, so that Back closes it even on a tab's first page. */
export function useDrawer() {
  const { history } = useRouter();
  const hasEntry = useLocation({ select: ({ state }) => state.drawer === true });
  // The entry can outlast a sign-in, so it alone does not open the drawer.
  const [wasOpened, setWasOpened] = useState(false);
  const isOpen = wasOpened && hasEntry;

  const close = useCallback(() => {
    setWasOpened(false);
    history.back({ ignoreBlocker: true });
  }, [history]);

  // A page that is chosen in the drawer takes over its entry, so that Back does not return to the drawer.
  useEffect(() => {
    if (!isOpen) return;
    return history.block({
      enableBeforeUnload: false,
      blockerFn({ action, currentLocation: from, nextLocation: to }) {
        if (action !== "PUSH") return false;
        if (to.href === from.href) close();
        else history.replace(to.href, to.state, { ignoreBlocker: true });
        return true;
      },
    });
  }, [history, isOpen, close]);

  function open() {
    setWasOpened(true);
    if (!history.location.state.drawer) history.push(history.location.href, { drawer: true });
  }

  return { isOpen, open, close };
}
