import type { Mark, Node } from "@tiptap/pm/model";
import { Transform } from "@tiptap/pm/transform";
import type { PhrasingContent } from "mdast";
import { markAddresses } from "./addresses";
import { isFile } from "./file-node";
import { hasMark } from "./masked-text";

interface Run {
  node: Node;
  marks: readonly Mark[];
}

const wrappers = { bold: "strong", italic: "emphasis", strike: "delete" } as const;
const isBreak = (node?: Node) => node?.type.name === "hardBreak";
const isSpace = (node?: Node) => node?.text?.trim() === "";
const isBlank = (node: Node) => isBreak(node) || isSpace(node);

/**
 * A paragraph, heading or cell's text as Markdown's tree, without its empty first and last lines or the spaces that end
 * a line. With `oneLine`, its breaks are written as tags.
 */
export function spansOf(block: Node, { oneLine = false } = {}): PhrasingContent[] {
  const { schema } = block.type;
  const nodes = markAddresses(new Transform(block), block, 0).doc.children.flatMap((node) => {
    if (!node.text || hasMark(node, "code") || hasMark(node, "source")) return node;
    // Spaces stand apart, because Markdown's emphasis cannot begin or end on one.
    const parts = node.text.split(/^(\s+)|(?<=\S)(\s+)$/).filter(Boolean);
    return parts.map((part) => schema.text(part, node.marks));
  });
  const kept = nodes.filter((node, index) => !isSpace(node) || !endsLine(nodes, index));
  const shown = kept.slice(
    kept.findIndex((node) => !isBreak(node)),
    kept.findLastIndex((node) => !isBreak(node)) + 1,
  );

  const asHtml = (html: string) => ({ node: schema.text(html, [schema.mark("source")]), marks: [] });
  const runs = shown.map((node, index) => {
    if (oneLine && isBreak(node)) return asHtml("<br>");
    // A cell's first space would be taken for padding.
    if (oneLine && index === 0 && isSpace(node))
      return asHtml(node.textContent.replace(/^./s, (space) => `&#${space.charCodeAt(0)};`));
    // A file that is not an image is itself a link, and links do not nest.
    const links = isFile(node) && !node.attrs.asImage ? [] : ["link", "address"];
    return { node, marks: node.marks.filter(({ type }) => links.includes(type.name) || type.name in wrappers) };
  });
  return nest(runs);
}

function endsLine(nodes: Node[], index: number): boolean {
  let next = index + 1;
  while (isSpace(nodes[next])) next++;
  return !nodes[next] || isBreak(nodes[next]);
}

/** Turns flat runs into a tree, with the mark that reaches furthest on the outside. */
function nest(runs: Run[]): PhrasingContent[] {
  const spans: PhrasingContent[] = [];
  for (let at = 0, run = runs[0]; run; run = runs[at]) {
    const reaches = isBlank(run.node) ? [] : run.marks.map((mark) => ({ mark, end: reachOf(mark, runs, at) }));
    const [outer] = reaches.sort((a, b) => b.end - a.end);
    if (!outer) {
      const besideBreak = [runs[at - 1], runs[at + 1]].some((other) => isBreak(other?.node));
      append(spans, leafOf(run.node, besideBreak));
      at++;
      continue;
    }
    const { mark, end } = outer;
    const inner = runs.slice(at, end).map(({ node, marks }) => ({ node, marks: mark.removeFromSet(marks) }));
    const wrapper = wrappers[mark.type.name as keyof typeof wrappers];
    spans.push(
      wrapper
        ? { type: wrapper, children: nest(inner) }
        : { type: "link", url: mark.attrs.href, title: mark.attrs.title, children: nest(inner) },
    );
    at = end;
  }
  return spans;
}

function reachOf(mark: Mark, runs: Run[], from: number): number {
  let end = from + 1;
  for (let at = end, run = runs[at]; run && mark.isInSet(run.marks); run = runs[++at]) {
    if (!isBlank(run.node)) end = at + 1;
  }
  return end;
}

function leafOf(node: Node, besideBreak: boolean): PhrasingContent {
  if (isFile(node)) {
    const { address: url, label, title, asImage } = node.attrs;
    return asImage
      ? { type: "image", url, title, alt: label }
      : { type: "link", url, title, children: [{ type: "text", value: label }] };
  }
  const value = node.text;
  // Two plain line ends in a row would end the paragraph.
  if (value === undefined) return node.attrs.hard || besideBreak ? { type: "break" } : { type: "text", value: "\n" };
  if (hasMark(node, "source")) return { type: "html", value };
  return { type: hasMark(node, "code") ? "inlineCode" : "text", value };
}

/** Joins neighbouring texts, whose escapes depend on what follows, and codes, whose backticks would run together. */
function append(spans: PhrasingContent[], span: PhrasingContent) {
  const last = spans.at(-1);
  if ((last?.type === "text" || last?.type === "inlineCode") && span.type === last.type) last.value += span.value;
  else spans.push(span);
}
