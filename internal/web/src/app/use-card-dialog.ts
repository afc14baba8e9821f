import { useNavigate, useRouter } from "@tanstack/react-router";
import { useCallback, useEffect, useRef } from "react";

/**
 * Returns what opens a card's dialog over the current page, or without an id closes it. Opening adds to the
 * browser's history, so that Back closes the card. Closing takes that back, so that Back does not open it again.
 */
export function useCardDialog(): (card?: number) => void {
  const navigate = useNavigate();
  const router = useRouter();
  /** The history entry under the dialog. There is none when a link led straight to the card. */
  const page = useRef<{ index: number; pathname: string }>(undefined);
  const goingBack = useRef(false);

  useEffect(() => {
    function notePage() {
      const { pathname, search, state } = router.history.location;
      if (!hasCard(search)) page.current = { index: state.__TSR_index, pathname };
      goingBack.current = false;
    }
    notePage();
    return router.history.subscribe(notePage);
  }, [router]);

  return useCallback(
    (card) => {
      const { pathname, search, state } = router.history.location;
      const closing = card === undefined;
      if (closing && (goingBack.current || !hasCard(search))) return;
      const depth = page.current?.pathname === pathname ? state.__TSR_index - page.current.index : 0;
      if (closing && depth > 0) {
        goingBack.current = true;
        router.history.go(-depth, { ignoreBlocker: true });
      } else {
        void navigate({ to: ".", search: (rest) => ({ ...rest, card }), hash: true, replace: closing });
      }
    },
    [navigate, router],
  );
}

const hasCard = (search: string) => new URLSearchParams(search).has("card");
