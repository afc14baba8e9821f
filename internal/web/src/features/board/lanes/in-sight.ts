import { type RefObject, useEffect } from "react";
import { create } from "zustand";
import { useDrag } from "@/features/board/drag/drag-state";

/** With less than this showing, a column does not count. */
const leastShown = 0.25;

const useHidden = create<Record<number, boolean>>(() => ({}));

/** Whether the column is scrolled out of sight to one side. Its cells then add nothing to the height of their lanes. */
export const useOutOfSight = (columnId: number) => useHidden((hidden) => hidden[columnId] ?? false);

export function useSightOfHeading(heading: RefObject<HTMLElement | null>, columnId: number) {
  // Lanes hold still during a drag, or another would slide under the pointer.
  const dragging = useDrag(({ item }) => item !== null);
  useEffect(() => {
    if (dragging || !heading.current) return;
    const observer = new IntersectionObserver(
      (entries) => useHidden.setState({ [columnId]: (entries.at(-1)?.intersectionRatio ?? 1) < leastShown }),
      { threshold: leastShown },
    );
    observer.observe(heading.current);
    return () => observer.disconnect();
  }, [heading, columnId, dragging]);
}
