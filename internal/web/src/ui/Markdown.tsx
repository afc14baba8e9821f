import { lazy, Suspense } from "react";
import "./markdown.css";

const Rendered = lazy(() => import("./RenderedMarkdown"));

/** Shows stored Markdown. The renderer is large, so the plain text stands in until it has loaded. */
export function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown">
      <Suspense fallback={<p>{children}</p>}>
        <Rendered>{children}</Rendered>
      </Suspense>
    </div>
  );
}
