import { useNavigate, useSearch } from "@tanstack/react-router";
import { useEffect, useState } from "react";

/**
 * The id of the comment or file that a link points at, as in `at=comment-12`. The parameter leaves the address once it
 * is taken, so that it does not point into the next card too.
 */
export function useSought(kind: "comment" | "file", isHere: (id: number) => boolean = () => true) {
  const navigate = useNavigate();
  const [atKind, atId] = useSearch({ strict: false, select: ({ at }) => at })?.split("-") ?? [];
  const asked = atKind === kind && isHere(Number(atId)) ? Number(atId) : undefined;
  const [id, setId] = useState<number>();
  useEffect(() => {
    if (asked === undefined) return;
    setId(asked);
    void navigate({ to: ".", search: (rest) => ({ ...rest, at: undefined }), replace: true, ignoreBlocker: true });
  }, [asked, navigate]);
  return id;
}

function reveal(element: HTMLElement | null) {
  element?.scrollIntoView({ block: "center" });
  element?.focus({ preventScroll: true });
}

/** The props of the element that was sought. */
export const soughtProps = { ref: reveal, tabIndex: -1, "data-sought": true };
