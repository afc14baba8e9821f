import type { Mark, Node } from "@tiptap/pm/model";
import type { PhrasingContent } from "mdast";

interface Run {
  node: Node;
  marks: readonly Mark[];
}

const wrappers = { bold: "strong", italic: "emphasis", strike: "delete" } as const;
const isBreak = (node?: Node) => node?.type.name === "hardBreak";
const isBlank = (node: Node) => isBreak(node) || node.text?.trim() === "";
const has = (node: Node, name: string) => node.marks.some((mark) => mark.type.name === name);

/** A paragraph, heading or cell's text as Markdown's tree. With `oneLine`, its breaks become spaces. */
export function spansOf(block: Node, { oneLine = false } = {}): PhrasingContent[] {
  const { schema } = block.type;
  const nodes = block.children.flatMap((node) => {
    if (!node.text) return oneLine ? schema.text(" ", node.marks) : node;
    if (has(node, "code") || has(node, "source")) return node;
    // Spaces stand apart, because Markdown's emphasis cannot begin or end on one.
    const parts = node.text.split(/^(\s+)|(?<=\S)(\s+)$/).filter(Boolean);
    return parts.map((part) => schema.text(part, node.marks));
  });
  const runs = nodes.map((node) => ({
    node,
    marks: node.marks.filter(({ type }) => type.name === "link" || type.name in wrappers),
  }));
  return nest(
    runs.slice(
      nodes.findIndex((node) => !isBlank(node)),
      nodes.findLastIndex((node) => !isBlank(node)) + 1,
    ),
  );
}

/** Turns flat runs into a tree, with the mark that reaches furthest on the outside. */
function nest(runs: Run[], inLink = false): PhrasingContent[] {
  const spans: PhrasingContent[] = [];
  for (let at = 0, run = runs[0]; run; run = runs[at]) {
    const reaches = isBlank(run.node) ? [] : run.marks.map((mark) => ({ mark, end: reachOf(mark, runs, at) }));
    const [outer] = reaches.sort((a, b) => b.end - a.end);
    if (!outer) {
      const besideBreak = [runs[at - 1], runs[at + 1]].some((other) => other && isBlank(other.node));
      for (const leaf of leaves(run.node, { inLink, besideBreak })) append(spans, leaf);
      at++;
      continue;
    }
    const { mark, end } = outer;
    const inner = runs.slice(at, end).map(({ node, marks }) => ({ node, marks: mark.removeFromSet(marks) }));
    const wrapper = wrappers[mark.type.name as keyof typeof wrappers];
    spans.push(
      wrapper
        ? { type: wrapper, children: nest(inner, inLink) }
        : { type: "link", url: mark.attrs.href, title: mark.attrs.title, children: nest(inner, true) },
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

function leaves(node: Node, { inLink, besideBreak }: { inLink: boolean; besideBreak: boolean }): PhrasingContent[] {
  const value = node.text;
  // Two plain line ends in a row would end the paragraph.
  if (value === undefined) return [node.attrs.hard || besideBreak ? { type: "break" } : { type: "text", value: "\n" }];
  if (has(node, "source")) return [{ type: "html", value }];
  if (has(node, "code")) return [{ type: "inlineCode", value }];
  if (inLink) return [{ type: "text", value }];
  // An address is a link once it is drawn, and as plain text it would be stored full of backslashes.
  return value.split(/\b(https?:\/\/[^\s<>]*[\w/=#])/).map((part, index) => {
    const text = { type: "text", value: part } as const;
    return index % 2 === 0 ? text : { type: "link", url: part, children: [text] };
  });
}

/** Joins neighbouring texts, since what needs an escape depends on what follows. */
function append(spans: PhrasingContent[], span: PhrasingContent) {
  const last = spans.at(-1);
  if (last?.type === "text" && span.type === "text") last.value += span.value;
  else if (span.type !== "text" || span.value !== "") spans.push(span);
}
