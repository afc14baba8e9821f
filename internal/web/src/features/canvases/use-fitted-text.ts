import { type RefObject, useLayoutEffect } from "react";
import type { Figure } from "./drawing";

const smallerScales = [0.92, 0.85, 0.78];

/** Shrinks a figure's text until it fits. What is too long even then makes the figure taller than its stored height. */
export function useFittedText(element: RefObject<HTMLElement | null>, { kind, text, width, height }: Figure) {
  // biome-ignore lint/correctness/useExhaustiveDependencies: the text's size is read from the page, and follows from these.
  useLayoutEffect(() => {
    const figure = element.current;
    if (!figure) return;
    figure.style.removeProperty("--text-scale");
    for (const scale of smallerScales) {
      if (figure.offsetHeight <= Math.ceil(height)) break;
      figure.style.setProperty("--text-scale", String(scale));
    }
  }, [element, kind, text, width, height]);
}
