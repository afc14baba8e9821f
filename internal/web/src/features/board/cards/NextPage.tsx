import { useMutation } from "@tanstack/react-query";
import { type RefObject, useEffect, useRef } from "react";
import { Button } from "@/ui/controls/Button";
import { Skeleton } from "@/ui/layout/states";

/** How far ahead of the reader a page is asked for. */
const lookAhead = "900px";

interface Props {
  load(): Promise<unknown>;
  scroller: RefObject<HTMLElement | null>;
}

/** Stands after a column's last loaded card, and loads the next page as it comes near. */
export function NextPage({ load: mutationFn, scroller }: Props) {
  const marker = useRef<HTMLDivElement>(null);
  const { mutate: load, status } = useMutation({ mutationFn, retry: 2 });

  useEffect(() => {
    // If this is still mounted after a success, a reload overtook the page, so it is asked for again.
    if (!marker.current || status === "pending" || status === "error") return;
    const observer = new IntersectionObserver((entries) => entries.at(-1)?.isIntersecting && load(), {
      root: scroller.current,
      rootMargin: lookAhead,
    });
    observer.observe(marker.current);
    return () => observer.disconnect();
  }, [load, status, scroller]);

  return (
    <div ref={marker} className="next-page">
      {status === "error" ? (
        <Button onPress={() => load()}>More cards did not load. Try again</Button>
      ) : (
        <Skeleton rows={1} />
      )}
    </div>
  );
}
