import { createContext, Suspense } from "react";
import { onDemand } from "@/ui/layout/on-demand";
import type { People } from "./mention-marks";
import "./markdown.css";

const Plain = ({ children }: { children: string }) => <p>{children}</p>;
const Rendered = onDemand(async () => (await import("./RenderedMarkdown")).default, Plain);

/** `offset` is where the mark between the task's brackets stands in the text. */
type OnTick = (offset: number, checked: boolean) => void;

/** A context, so that a new handler does not make the text be parsed again. */
export const Ticking = createContext<OnTick | undefined>(undefined);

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
