import * as Plot from "@observablehq/plot";
import { useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from "react";

interface Props<Data> {
  /** What the picture shows, for those who cannot see it. */
  label: string;
  data: Data;
  /** Must not be made afresh for each render, or the chart would be too. */
  draw(data: Data, width: number): Plot.PlotOptions;
  /** For charts whose points have a `card_id`. */
  onOpenCard?(id: number): void;
}

export function Chart<Data>({ label, data, draw, onOpenCard }: Props<Data>) {
  const frame = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  const open = useEffectEvent((id?: number) => id && onOpenCard?.(id));

  useEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (frame.current) observer.observe(frame.current);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    if (width === 0) return;
    const plot = Plot.plot({ width, height: 260, marginTop: 24, marginLeft: 36, ...draw(data, width) });
    // The content security policy would refuse Plot's style element, so flow.css stands in for it.
    plot.querySelector("style")?.remove();
    plot.setAttribute("aria-hidden", "true");
    // A press would pin the tip, and the next click would only unpin it.
    plot.addEventListener("pointerdown", (event) => event.stopImmediatePropagation(), { capture: true });
    plot.addEventListener("input", () => plot.toggleAttribute("data-on-card", Boolean(plot.value?.card_id)));
    plot.addEventListener("click", () => open(plot.value?.card_id));
    frame.current?.replaceChildren(plot);
  }, [data, draw, width]);

  return <div ref={frame} className="flow-chart" role="img" aria-label={label} />;
}
