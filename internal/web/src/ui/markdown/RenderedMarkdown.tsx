import { createContext, memo, type ReactNode, use } from "react";
import ReactMarkdown, { type Components, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Ticking } from "./Markdown";
import { markMentions, type People } from "./mention-marks";

type Element = NonNullable<ExtraProps["node"]>;

const Source = createContext("");
const Item = createContext<Element | undefined>(undefined);

const components: Components = {
  a: ({ href, children }) => <OutsideLink href={href}>{children}</OutsideLink>,
  // Loading a picture would tell its host who is reading.
  img: ({ src, alt }) => <OutsideLink href={src}>{alt || "Image"}</OutsideLink>,
  li: ({ node, ...props }) => (
    <Item value={node}>
      <li {...props} />
    </Item>
  ),
  input: ({ checked = false }) => <TaskBox checked={checked} />,
};

/** react-markdown shows raw HTML as text, and empties any URL whose scheme is not known to be safe. */
export default memo(function RenderedMarkdown({ children, mentions }: { children: string; mentions?: People }) {
  return (
    <Source value={children}>
      <ReactMarkdown
        remarkPlugins={[remarkGfm]}
        rehypePlugins={mentions && [[markMentions, mentions]]}
        components={components}
      >
        {children}
      </ReactMarkdown>
    </Source>
  );
});

function TaskBox({ checked }: { checked: boolean }) {
  const item = use(Item);
  const source = use(Source);
  const onTick = use(Ticking);
  return (
    <input
      type="checkbox"
      aria-label={(item && ownText(item).trim()) || "Task"}
      checked={checked}
      disabled={!onTick}
      onChange={() => onTick?.(source.indexOf("[", item?.position?.start.offset) + 1, !checked)}
    />
  );
}

/** An item's words, without those of the lists beneath it. */
function ownText(node: Element["children"][number]): string {
  if (node.type === "text") return node.value;
  return node.type === "element" && !/^[ou]l$/.test(node.tagName) ? node.children.map(ownText).join("") : "";
}

function OutsideLink({ href, children }: { href?: string; children: ReactNode }) {
  // A footnote's link leads within the text, which the page's base element would turn into another page.
  if (!href || href.startsWith("#")) return children;
  return (
    <a href={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}
