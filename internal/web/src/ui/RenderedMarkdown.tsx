import { Square, SquareCheck } from "lucide-react";
import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { markMentions, type People } from "./mention-marks";

const components: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading a picture would tell its host who is reading.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || "Image"}</OutsideLink>,
  input: ({ checked }) =>
    checked ? <SquareCheck role="img" aria-label="Done" /> : <Square role="img" aria-label="Not done" />,
};

/** react-markdown shows raw HTML as text, and empties any URL whose scheme is not known to be safe. */
export default function RenderedMarkdown({ children, mentions }: { children: string; mentions?: People }) {
  return (
    <ReactMarkdown
      remarkPlugins={[remarkGfm]}
      rehypePlugins={mentions && [[markMentions, mentions]]}
      components={components}
    >
      {children}
    </ReactMarkdown>
  );
}

function OutsideLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
