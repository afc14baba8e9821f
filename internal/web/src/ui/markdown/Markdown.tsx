import { Suspense } from "react";
import { preloaded } from "@/ui/layout/preloaded";
import type { People } from "./mention-marks";
import { type OnTick, Ticking } from "./ticking";
import "./markdown.css";

const Plain = ({ children }: { children: string }) => <p className="spaced">{children}</p>;
const Rendered = preloaded(async () => (await import("./RenderedMarkdown")).default, Plain, {
  standsInMeanwhile: true,
});

/** Shows stored Markdown. The renderer is large, so the plain text stands in until it has loaded. */
export function Markdown({ children, mentions, onTick }: { children: string; mentions?: People; onTick?: OnTick }) {
  return (
    <div className="markdown">
      <Suspense fallback={<Plain>{children}</Plain>}>
        <Ticking value={onTick}>
          <Rendered mentions={mentions}>{children}</Rendered>
        </Ticking>
      </Suspense>
    </div>
  );
}
