import type { Node } from "@tiptap/pm/model";
import type { AlignType, TableRow } from "mdast";
import { isList } from "./list-item";
import { itemOpening, type Origin, type Reading } from "./read";
import { spansOf } from "./spans";
import { parse, print } from "./syntax";

/** Writes a document as Markdown. Whatever is as it was read keeps its exact source. */
export function write(doc: Node, { text, origins, doc: opened }: Reading): string {
  const writer = new Writer(origins);
  const body = writer.blocks(doc, "", "");
  const [first, last] = [opened.firstChild, opened.lastChild].map((node) => origins.get(node?.attrs.origin));
  if (!first || !last) return body || text;
  return body && text.slice(0, first.start) + body + text.slice(last.end);
}

const symbolOf = (list: string) => itemOpening.exec(list)?.[3] ?? "";
const otherSymbols: Record<string, string> = { "-": "*", "*": "-", "+": "-", ".": ")", ")": "." };
const blankLine = /\n[ \t>\r]*\n/;

/** What a text says, whatever its spelling and however far apart its items stand. */
const meaningOf = (text: string) =>
  JSON.stringify(parse(text), (key, value) => (key === "position" || key === "spread" ? undefined : value));

/** Top-level blocks that were edited, so that a key press rewrites only the one with the caret. */
const written = new WeakMap<Node, string>();

/** Each method returns a block whose first line is bare, and whose later lines start with `indent`. */
class Writer {
  constructor(private readonly origins: Map<number, Origin>) {}

  blocks(parent: Node, indent: string, opening: string): string {
    const blocks = parent.children.filter((node) => this.untouched(node, indent) !== undefined || !isEmpty(node));
    let previous = "";
    const parts = blocks.map((node, index) => {
      const before = blocks[index - 1];
      let text = this.placed(node, indent, before, blocks[index + 1]);
      // Two lists stay apart only if their items are marked differently.
      if (isList(node) && before?.type === node.type && symbolOf(text) === symbolOf(previous))
        text = afresh.list(node, indent, otherSymbols[symbolOf(text)]);
      previous = text;
      return before ? this.gap(before, node, indent, parent) + text : text;
    });
    const opensItem = parent.type.name === "listItem" && blocks[0]?.type.name !== "paragraph";
    if (!opensItem) return opening + parts.join("");
    // A box needs text after it, if only a space, and any other block needs a line of its own.
    const isTask = opening.endsWith("] ");
    const marker = isTask ? `${opening}&#32;` : opening.trimEnd();
    const gap = isTask && !canInterrupt(blocks[0]) ? blank(indent) : `\n${indent}`;
    return parts.length === 0 ? marker : marker + gap + parts.join("");
  }

  /** A block's source, unless it would mean something else among new neighbours. */
  private placed(node: Node, indent: string, before?: Node, after?: Node): string {
    const text = this.untouched(node, indent) ?? (indent === "" ? this.checked(node) : this.edited(node, indent));
    const joinsList = isList(before) && /^\s/.test(text) && !this.stillFollows(before, node, indent);
    const swallowsNext = after && isOpenFence(node, text) && !this.stillFollows(node, after, indent);
    return joinsList || swallowsNext ? afresh.edited(node, indent) : text;
  }

  /** An edited block with its untouched parts kept, provided that it then reads as it should. */
  private checked(node: Node): string {
    let text = written.get(node);
    if (text === undefined) {
      const plain = afresh.edited(node, "");
      const kept = node.isTextblock ? plain : this.edited(node, "");
      text = kept === plain || meaningOf(kept) === meaningOf(plain) ? kept : plain;
      written.set(node, text);
    }
    return text;
  }

  private edited(node: Node, indent: string): string {
    switch (node.type.name) {
      case "bulletList":
      case "orderedList":
        return this.list(node, indent);
      case "table":
        return this.table(node, indent);
      case "blockquote":
        return this.blocks(node, `${indent}> `, "> ");
      default:
        return leaf(node).replaceAll("\n", `\n${indent}`);
    }
  }

  private list(list: Node, indent: string, newSymbol?: string): string {
    const ordered = list.type.name === "orderedList";
    const items = list.children;
    const openings = items.map((item) => {
      const [, marker, number, symbol] = itemOpening.exec(this.originAt(item, indent)?.source ?? "") ?? [];
      return marker && Boolean(number) === ordered ? { marker, number: Number(number), symbol } : undefined;
    });
    const model = openings.find(Boolean);
    const symbol = model?.symbol ?? newSymbol ?? (ordered ? "." : "-");
    const margin = /^ */.exec(model?.marker ?? "")?.[0];
    const second = this.originAt(list.maybeChild(1) ?? list, indent);
    const usualGap = blankLine.test(second?.node.type.name === "listItem" ? second.gap : "")
      ? blank(indent)
      : `\n${indent}`;

    const parts = items.map((item, index) => {
      const old = openings[index];
      // Only the first number counts, so the others can stay as they are.
      const fits = old?.symbol === symbol && (!ordered || index > 0 || old.number === list.attrs.start);
      const marker = fits
        ? old.marker.replace(/\S$/, "$& ")
        : `${margin}${ordered ? list.attrs.start + index : ""}${symbol} `;
      const box = item.attrs.checked === null ? "" : `[${item.attrs.checked ? "x" : " "}] `;
      const text =
        (fits && this.untouched(item, indent)) || this.blocks(item, indent + " ".repeat(marker.length), marker + box);
      const before = items[index - 1];
      return before ? (this.oldGap(before, item, indent) ?? usualGap) + text : text;
    });
    return parts.join("");
  }

  private table(table: Node, indent: string): string {
    const [header = "", ...rows] = table.children.map((row) => this.untouched(row, indent) ?? printRow(row)[0]);
    const old = this.originAt(table, indent);
    const sameColumns = old && String(alignmentOf(old.node.child(0))) === String(alignmentOf(table.child(0)));
    const rule = sameColumns ? old.source.split(/\r?\n/)[1]?.slice(indent.length) : printRow(table.child(0))[1];
    return [header, rule, ...rows].join(`\n${indent}`);
  }

  private gap(before: Node, node: Node, indent: string, parent: Node): string {
    const old = this.oldGap(before, node, indent);
    const nests = parent.type.name === "listItem" && before.type.name === "paragraph" && canInterrupt(node);
    if (old === undefined) return nests ? `\n${indent}` : blank(indent);
    const holds =
      nests || blankLine.test(old) || before.type.name === "heading" || this.stillFollows(before, node, indent);
    return holds ? old : blank(indent);
  }

  /** The text between two blocks that were neighbours when they were read. */
  private oldGap(before: Node, node: Node, indent: string): string | undefined {
    const origin = this.originAt(node, indent);
    return origin?.previous && origin.previous === this.originAt(before, indent) ? origin.gap : undefined;
  }

  private stillFollows(before: Node | undefined, node: Node, indent: string): boolean {
    if (!before || this.oldGap(before, node, indent) === undefined) return false;
    return [before, node].every((block) => this.untouched(block, indent) !== undefined);
  }

  private untouched(node: Node, indent: string): string | undefined {
    const origin = this.originAt(node, indent);
    return origin?.node.eq(node) ? origin.source : undefined;
  }

  /** Source is of use only at the depth that it was read at. */
  private originAt(node: Node, indent: string): Origin | undefined {
    const origin = this.origins.get(node.attrs.origin);
    return origin?.indent === indent && origin.node.type === node.type ? origin : undefined;
  }
}

const afresh = new Writer(new Map());

const blank = (indent: string) => `\n${indent.trimEnd()}\n${indent}`;

function isEmpty(node: Node): boolean {
  if (node.isLeaf || isList(node) || node.type.name === "table" || node.type.name === "codeBlock") return false;
  return node.isTextblock ? node.textContent.trim() === "" : node.children.every(isEmpty);
}

/** Whether a list may start on the line after a paragraph. */
const canInterrupt = (node?: Node) =>
  node && isList(node) && (node.attrs.start ?? 1) === 1 && !isEmpty(node.child(0).child(0));

function isOpenFence(node: Node, text: string): boolean {
  const fence = node.type.name === "codeBlock" && /^ {0,3}(`{3,}|~{3,})/.exec(text)?.[1];
  return Boolean(fence) && !new RegExp(`\\n[ >]*${fence}+\\s*$`).test(text);
}

function leaf(node: Node): string {
  switch (node.type.name) {
    case "paragraph":
      return print({ type: "paragraph", children: spansOf(node) });
    case "heading":
      return print({ type: "heading", depth: node.attrs.level, children: spansOf(node, { oneLine: true }) });
    case "codeBlock":
      return print({ type: "code", lang: node.attrs.language, meta: node.attrs.meta, value: node.textContent });
    case "horizontalRule":
      return "***";
    default:
      return node.textContent;
  }
}

const alignmentOf = (row: Node): AlignType[] => row.children.map((cell) => cell.attrs.align ?? null);

/** A row, and the rule that would follow it as a header. */
function printRow(row: Node): string[] {
  const cells: TableRow["children"] = row.children.map((cell) => ({
    type: "tableCell",
    children: spansOf(cell.child(0), { oneLine: true }),
  }));
  // An address in angle brackets has no way to escape a pipe.
  const options = { resourceLink: row.textContent.includes("|") };
  return print(
    { type: "table", align: alignmentOf(row), children: [{ type: "tableRow", children: cells }] },
    options,
  ).split("\n");
}
