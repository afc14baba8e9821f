import { lazy, Suspense } from "react";
import type { People } from "./mention-marks";
import "./markdown.css";

const Rendered = lazy(() => import("./RenderedMarkdown"));

/** Shows stored Markdown. The renderer is large, so the plain text stands in until it has loaded. */
export function Markdown({ children, mentions }: { children: string; mentions?: People }) {
  return (
    <div className="markdown">
      <Suspense fallback={<p>{children}</p>}>
        <Rendered mentions={mentions}>{children}</Rendered>
      </Suspense>
    </div>
  );
}
