import type { Attrs, Mark, Node, Schema } from "@tiptap/pm/model";
import type { Image, Link, List, ListItem, Nodes, PhrasingContent, RootContent, Table } from "mdast";
import { isFileAddress } from "@/ui/files/addresses";
import { isBreakTag } from "@/ui/markdown/line-breaks";
import { isBareAddress } from "./addresses";
import { endOf, parse, startOf } from "./syntax";

/** Where a block was read from. While the block still equals `node`, `source` is its Markdown. */
export interface Origin {
  node: Node;
  start: number;
  end: number;
  /** What its containers put before each of its later lines, which `source` includes. */
  indent: string;
  source: string;
  /** The block before it in the same container, and the text between the two. */
  previous?: Origin;
  gap: string;
}

/** A text as it was opened. Each block's `origin` attribute is its key in `origins`. */
export interface Reading {
  text: string;
  doc: Node;
  origins: Map<number, Origin>;
}

/** A list item's bullet or number with the space after it, and then its box. */
export const itemOpening = /^( *(\d*)([-*+.)])(?: {1,4}(?! )|[ \t])?)(\[[ xX]\]\s+)?/;

const markNames = { strong: "bold", emphasis: "italic", delete: "strike" };

const textIn = (span?: PhrasingContent) => (span?.type === "text" ? span.value : "");

const wordsIn = (span: PhrasingContent): string =>
  "children" in span ? span.children.map(wordsIn).join("") : "value" in span ? span.value : "";

/** Never reused, so a block from an earlier reading cannot claim another's source. */
let lastOrigin = 0;

export function read(text: string, schema: Schema): Reading {
  const reader = new Reader(text.replace(/^\uFEFF/, ""), schema);
  const doc = schema.node("doc", null, reader.blocks(parse(reader.text).children, ""));
  return { text: reader.text, doc, origins: reader.origins };
}

class Reader {
  readonly origins = new Map<number, Origin>();

  constructor(
    readonly text: string,
    private readonly schema: Schema,
  ) {}

  /** `from` is where the container's own marks end. */
  blocks(blocks: RootContent[], indent: string, from = 0): Node[] {
    if (blocks.length === 0) return [this.schema.node("paragraph")];
    return this.siblings(blocks, indent, from, (block, source) => this.block(block, indent, source));
  }

  private siblings<Block extends Nodes>(
    blocks: Block[],
    indent: string,
    from: number,
    convert: (block: Block, source: string) => Node,
  ): Node[] {
    let previous: Origin | undefined;
    return blocks.map((block) => {
      const start = this.beginning(block, indent, previous?.end ?? from);
      const source = this.text.slice(start, endOf(block)).replace(/[\r\n]+[ \t]*$/, "");
      const bare = convert(block, source);
      const node = bare.type.create({ ...bare.attrs, origin: ++lastOrigin }, bare.content);
      const gap = this.text.slice(previous?.end ?? start, start);
      previous = { node, start, end: start + source.length, indent, source, previous, gap };
      this.origins.set(lastOrigin, previous);
      return node;
    });
  }

  /** A block's own indentation is part of it, since that decides how its later lines nest. */
  private beginning(block: Nodes, indent: string, least: number): number {
    const { text } = this;
    let start = startOf(block);
    // The parser's range for an underlined heading takes in definitions above it, and a task's may take in its box.
    if (start < least) return least + (/^[ \t]*\r?\n/.exec(text.slice(least))?.[0].length ?? 0);
    const margin = Math.max(least, text.lastIndexOf("\n", start) + 1 + indent.length);
    while (start > margin && text[start - 1] === " ") start--;
    return start;
  }

  private block(block: RootContent, indent: string, source: string): Node {
    const { schema } = this;
    switch (block.type) {
      case "paragraph":
        return schema.node("paragraph", null, this.inline(block.children));
      case "heading":
        return schema.node("heading", { level: block.depth }, this.inline(block.children));
      case "code":
        return schema.node("codeBlock", { language: block.lang, meta: block.meta }, this.plain(block.value));
      case "thematicBreak":
        return schema.node("horizontalRule");
      case "blockquote":
        return schema.node("blockquote", null, this.blocks(block.children, `${indent}> `));
      case "list":
        return this.list(block, indent);
      case "table":
        if (block.children.every((row) => row.children.length <= (block.align?.length ?? 0)))
          return this.table(block, indent);
    }
    const containerMarks = new RegExp(`\\r?\\n[ >]{0,${indent.length}}`, "g");
    return schema.node("sourceBlock", null, this.plain(source.replace(containerMarks, "\n")));
  }

  private list(list: List, indent: string): Node {
    const items = this.siblings(list.children, indent, 0, (item, source) => this.item(item, indent, source));
    return this.schema.node(list.ordered ? "orderedList" : "bulletList", { start: list.start }, items);
  }

  private item(item: ListItem, indent: string, source: string): Node {
    const [opening = "", marker = ""] = itemOpening.exec(source) ?? [];
    const from = item.checked === null ? 0 : startOf(item) + opening.trimStart().length;
    const content = this.blocks(item.children, indent + " ".repeat(marker.length), from);
    // In the editor an item begins with a paragraph. An empty one is not written.
    if (content[0]?.type.name !== "paragraph") content.unshift(this.schema.node("paragraph"));
    return this.schema.node("listItem", { checked: item.checked }, content);
  }

  private table({ children, align }: Table, indent: string): Node {
    const { schema } = this;
    const rows = this.siblings(children, indent, 0, (row) => {
      const cells = align?.map((align, column) => {
        const line = schema.node("paragraph", null, this.inline(row.children[column]?.children ?? []));
        return schema.node(row === children[0] ? "tableHeader" : "tableCell", { align }, line);
      });
      return schema.node("tableRow", null, cells);
    });
    return schema.node("table", null, rows);
  }

  private inline(spans: PhrasingContent[], marks: readonly Mark[] = []): Node[] {
    const marked = (name: string, attrs?: Attrs) => this.schema.mark(name, attrs).addToSet(marks);
    const lineBreak = (hard: true | null) => this.schema.node("hardBreak", { hard }, undefined, marks);
    const file = ({ type, url, title }: Image | Link, label: string) =>
      this.schema.node(
        "file",
        { address: url, title, label: label.replace(/\s+/g, " "), asImage: type === "image" },
        undefined,
        marks,
      );
    return spans.flatMap((span, index) => {
      switch (span.type) {
        case "text":
          return span.value.split(/\r\n?|\n/).flatMap((line, row) => {
            return row === 0 ? this.plain(line, marks) : [lineBreak(null), ...this.plain(line, marks)];
          });
        case "break":
          return lineBreak(true);
        case "inlineCode":
          return this.plain(span.value.replace(/\r\n?|\n/g, " "), marked("code"));
        case "strong":
        case "emphasis":
        case "delete":
          return this.inline(span.children, marked(markNames[span.type]));
        case "html":
          if (isBreakTag(span.value)) return lineBreak(true);
          break;
        case "image":
          if (isFileAddress(span.url)) return file(span, span.alt ?? "");
          break;
        case "link": {
          if (isFileAddress(span.url)) return file(span, wordsIn(span));
          if (span.children.length === 0) break;
          const [label = "", before, after] = [span.children[0], spans[index - 1], spans[index + 1]].map(textIn);
          const isBare = !span.title && span.children.length === 1 && isBareAddress(label, span.url, before, after);
          return this.inline(span.children, marked(isBare ? "address" : "link", { href: span.url, title: span.title }));
        }
      }
      const source = this.text.slice(startOf(span), endOf(span));
      return this.plain(source.replace(/\r?\n[ \t>]*/g, " "), marked("source"));
    });
  }

  private plain(text: string, marks?: readonly Mark[]): Node[] {
    return text === "" ? [] : [this.schema.text(text, marks)];
  }
}
