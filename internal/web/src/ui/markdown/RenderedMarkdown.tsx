import { createContext, memo, type ReactNode, Suspense, use } from "react";
import ReactMarkdown, { type Components, defaultUrlTransform, type ExtraProps } from "react-markdown";
import remarkGfm from "remark-gfm";
import { isFileAddress } from "@/ui/files/addresses";
import { EmbeddedFile, type FileMention, mentionAttributes } from "@/ui/files/EmbeddedFile";
import { CardChip } from "./card-chip";
import { markCards } from "./card-marks";
import { FileDrawing } from "./file-drawing";
import { lineHandlers } from "./line-breaks";
import { markMentions, type People } from "./mention-marks";
import { Ticking } from "./ticking";

type Element = NonNullable<ExtraProps["node"]>;

const Source = createContext("");
const Item = createContext<Element | undefined>(undefined);

const components: Components = {
  a: ({ href = "", node, children }) =>
    isFileAddress(href) ? (
      <Attached address={href} label={node ? ownText(node) : ""} asImage={false} />
    ) : (
      <OutsideLink href={href}>{children}</OutsideLink>
    ),
  // Loading any other picture would tell its host who is reading.
  img: ({ src = "", alt = "" }) =>
    isFileAddress(src) ? (
      <Attached address={src} label={alt} asImage />
    ) : (
      <OutsideLink href={src}>{alt || "Image"}</OutsideLink>
    ),
  data: ({ value, children }) => <NamedCard name={String(value)}>{children}</NamedCard>,
  li: ({ node, ...props }) => (
    <Item value={node}>
      {/* A copy of the page has the box's first state only, so the item carries the present one. */}
      <li {...props} data-checked={node && ownBox(node)?.properties.checked} />
    </Item>
  ),
  table: ({ children }) => (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll a wide table
    <div className="tableWrapper" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked = false }) => <TaskBox checked={checked} />,
};

/** react-markdown shows raw HTML as text, and empties any URL whose scheme is not known to be safe. */
export default memo(function RenderedMarkdown({ children, mentions }: { children: string; mentions?: People }) {
  return (
    <Source value={children}>
      <ReactMarkdown
        remarkPlugins={[remarkGfm]}
        rehypePlugins={mentions ? [markCards, [markMentions, mentions]] : [markCards]}
        remarkRehypeOptions={{ handlers: lineHandlers }}
        components={components}
        urlTransform={(url) => (isFileAddress(url) ? url : defaultUrlTransform(url))}
      >
        {children}
      </ReactMarkdown>
    </Source>
  );
});

function Attached(mention: FileMention) {
  const draw = use(FileDrawing);
  return <span {...mentionAttributes(mention)}>{draw ? draw(mention) : <EmbeddedFile {...mention} />}</span>;
}

function NamedCard({ name, children }: { name: string; children: ReactNode }) {
  const Chip = use(CardChip);
  return <Suspense fallback={children}>{Chip ? <Chip name={name}>{children}</Chip> : children}</Suspense>;
}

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

/** A task's box, which is first in the item or in its paragraph. */
function ownBox(node: Element): Element | undefined {
  const first = node.children.find((child) => child.type === "element");
  if (first?.tagName === "p") return ownBox(first);
  return first?.tagName === "input" ? first : undefined;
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
