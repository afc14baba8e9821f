import { useNavigate, useRouter } from "@tanstack/react-router";
import { useCallback, useEffect, useRef } from "react";

const overlayParams = ["card", "panel", "file"] as const;

/** How many open dialogs a URL's query stands for. */
export const countOverlays = (search: string) => overlayParams.filter((name) => has(search, name)).length;

/**
 * Returns what opens a dialog that a parameter of the URL stands for, or without a value closes it. Opening adds to the
 * browser's history, so that Back closes the dialog. Closing takes that back, so that Back does not open it again.
 */
export function useOverlayParam<Value = number>(name: (typeof overlayParams)[number]) {
  const navigate = useNavigate();
  const router = useRouter();
  /** The history entry under the dialog. There is none when a link led straight to the dialog. */
  const page = useRef<{ index: number; pathname: string }>(undefined);
  const goingBack = useRef(false);

  useEffect(() => {
    let lastIndex = 0;
    function notePage() {
      const { pathname, search, state } = router.history.location;
      const index = state.__TSR_index;
      if (!has(search, name)) page.current = { index, pathname };
      else if (index > lastIndex + 1) page.current = undefined; // an entry that was jumped over may be another dialog's
      lastIndex = index;
      goingBack.current = false;
    }
    notePage();
    return router.history.subscribe(notePage);
  }, [router, name]);

  return useCallback(
    (value?: Value, { replace = false } = {}) => {
      const { pathname, search, state } = router.history.location;
      const closing = value === undefined;
      if (closing && (goingBack.current || !has(search, name))) return;
      const depth = page.current?.pathname === pathname ? state.__TSR_index - page.current.index : 0;
      if (closing && depth > 0) {
        goingBack.current = true;
        router.history.go(-depth, { ignoreBlocker: true });
      } else {
        const changed = (rest: object) => ({ ...rest, file: undefined, [name]: value }); // an image goes with its card
        void navigate({ to: ".", search: changed, hash: true, replace: replace || closing });
      }
    },
    [navigate, router, name],
  );
}

const has = (search: string, name: string) => new URLSearchParams(search).has(name);
