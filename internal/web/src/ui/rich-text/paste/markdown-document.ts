import type { List, Nodes } from "mdast";
import { endOf, parse, startOf } from "@/ui/rich-text/syntax";
import { standsApart } from "@/ui/rich-text/typed-span";

/**
 * Whether text is plainly Markdown. Fences, tables and tasks occur nowhere else. Headings, lists and links also
 * occur in scripts, diffs and settings, so they count only if nothing else in the text would be misread.
 */
export function isMarkdownDocument(text: string): boolean {
  const nodes = descendants(parse(text));
  const sourceOf = (node: Nodes) => text.slice(startOf(node), endOf(node));
  const some = (test: (node: Nodes, source: string, text: string) => boolean) =>
    nodes.some((node) => test(node, sourceOf(node), text));
  if (some(losesBackslashOfPath)) return false;
  return some(isOnlyMarkdown) || (some(isLikelyMarkdown) && !some(isMisread));
}

/** Escapes the marks that are part of a name or a sum, so that a document keeps its `__init__.py` and `2*3*4`. */
export function escapeMarksInNames(text: string): string {
  const places = new Set<number>();
  for (const node of descendants(parse(text)).filter((node) => isInName(node, text))) {
    for (let at = startOf(node); isMark(text[at]); at++) places.add(at);
    for (let at = endOf(node) - 1; isMark(text[at]); at--) places.add(at);
  }
  return text.replace(/[*_~]/g, (mark, at: number) => (places.has(at) ? `\\${mark}` : mark));
}

const isMark = (character = "") => /[*_~]/.test(character);

/** A span may also open straight after the marks of another span, a cell or a quote. */
const isInName = (node: Nodes, text: string) =>
  ["strong", "emphasis", "delete"].includes(node.type) &&
  !/[*_~|>]/.test(text.charAt(startOf(node) - 1)) &&
  !standsApart(text, startOf(node), endOf(node));

const descendants = (node: Nodes): Nodes[] => [node, ...("children" in node ? node.children.flatMap(descendants) : [])];

/** A longer row of tildes underlines a title. */
const isFenced = (source: string) => /^(```|~~~(?!~))[\s\S]*\n[ >]*\1/.test(source);

function losesBackslashOfPath(node: Nodes, source: string): boolean {
  return node.type === "text" && /(\b[A-Za-z]:|\\\w+)\\[!-/:-@[-`{-~]|(^|\s)\\\\\w/.test(source);
}

function isOnlyMarkdown(node: Nodes, source: string): boolean {
  if (node.type === "code") return isFenced(source);
  if (node.type === "table") return node.children.length > 1;
  return node.type === "listItem" && node.checked !== null;
}

function isLikelyMarkdown(node: Nodes, source: string, text: string): boolean {
  if (node.type === "heading") {
    // One # straight above a line of text is how a script's comment looks, but a script has no bold words.
    const mayBeComment = node.depth === 1 && /^\n[^\n#]/.test(text.slice(endOf(node), endOf(node) + 2));
    return node.children.length > 0 && (!mayBeComment || /(^|\s)\*\*\p{L}[^*\n]*\*\*(?!\w)/u.test(text));
  }
  if (node.type === "list") return node.children.length > 1;
  return node.type === "link" && source.startsWith("[") && /^(https?:\/\/|mailto:)/.test(node.url);
}

function isMisread(node: Nodes, source: string, text: string): boolean {
  switch (node.type) {
    case "root":
      // A script, a diff, or a comment of several lines.
      return /^(#!|@@ |diff |[ \t]*\/\*|#( .*)?\n#( |$))/m.test(text) || (/^- /m.test(text) && /^\+ /m.test(text));
    case "code":
      return true;
    case "heading":
      return !source.startsWith("#");
    case "paragraph":
      // A statement, or a line whose indentation would be lost.
      return /[{}]$|\);$|^[\w.]+ ?= ?\S/m.test(source) || (node.position?.start.column === 1 && /\n[ \t]/.test(source));
    case "text":
      return /\\[!-/:-@[-`{-~]/.test(source);
    case "list":
      return isRenumbered(node, text);
    case "listItem":
      // As in a crontab's row of stars.
      return node.children[0]?.type === "list";
    case "delete":
      return !source.startsWith("~~");
    case "strong":
    case "emphasis":
      return /^__\w+__$/.test(source) || isInName(node, text);
    default:
      return false;
  }
}

/** Markdown counts on from a list's first number, whatever the others are. */
function isRenumbered({ start, children }: List, text: string): boolean {
  if (typeof start !== "number") return false;
  const numbers = children.map((item) => Number.parseInt(text.slice(startOf(item), endOf(item)), 10));
  return !numbers.every((number) => number === 1) && numbers.some((number, index) => number !== start + index);
}
