import { DOMParser, Fragment, type Node, type Schema, type TagParseRule } from "@tiptap/pm/model";
import { isBareAddress } from "@/ui/rich-text/addresses";
import { isFile } from "@/ui/rich-text/file-node";
import { checkedIn, isList } from "@/ui/rich-text/list-item";
import { flattened } from "./lines";

/** Reads cleaned HTML as blocks that Markdown can hold. */
export function htmlBlocks(page: HTMLElement, schema: Schema): Node[] {
  // An editor's own copy has no white space but the text's.
  const preserveWhitespace = page.querySelector("[data-pm-slice]") !== null;
  const blocksIn = (element: globalThis.Node) => tidied(parser.parse(element, { preserveWhitespace }).children);
  const code = (pre: globalThis.Node) => Fragment.from([codeIn(pre)].filter(Boolean).map((text) => schema.text(text)));

  const usual = DOMParser.fromSchema(schema).rules;
  const usualLink = usual.find((rule): rule is TagParseRule => rule.mark === "link");
  const rules: TagParseRule[] = [
    { tag: "table", node: "table", getContent: (table) => rowsOf(table as HTMLTableElement, blocksIn, schema) },
    {
      tag: "li",
      node: "listItem",
      getAttrs: (item) => ({ checked: checkedIn(item) }),
      getContent: (item) => itemContent(blocksIn(item), schema),
    },
    { tag: "ol", node: "orderedList", getAttrs: (list) => ({ start: startOf(list) }) },
    { tag: 'pre:not([data-source=""])', node: "codeBlock", getAttrs: languageOf, getContent: code },
    { tag: "a[href]", mark: "link", getAttrs: (link) => usualLink?.getAttrs?.(link) !== false && linkOf(link) },
    { tag: "kbd, samp, tt", mark: "code" },
    { tag: "dt, summary", node: "paragraph" },
  ];
  const parser: DOMParser = new DOMParser(schema, [...rules, ...usual.filter((rule) => rule !== usualLink)]);
  return blocksIn(page);
}

/** Drops the empty lines that only made room, and joins lists that came in pieces. */
function tidied(blocks: readonly Node[]): Node[] {
  const kept: Node[] = [];
  for (const block of blocks) {
    const last = kept.at(-1);
    if (block.type.name === "blockquote" && block.textContent.trim())
      kept.push(block.copy(Fragment.from(tidied(block.children))));
    else if (block.isTextblock && !block.type.spec.code) kept.push(...trimmed(block));
    else if (last && continues(block, last)) kept.splice(-1, 1, last.copy(last.content.append(block.content)));
    else kept.push(block);
  }
  return kept;
}

function trimmed(line: Node): Node[] {
  const isText = (node: Node) => Boolean(node.text?.trim()) || isFile(node);
  if (!line.children.some(isText)) return [];
  const [first, last] = [
    line.children.findIndex((node) => node.isText || isFile(node)),
    line.children.findLastIndex((node) => node.isText || isFile(node)),
  ];
  return [line.copy(Fragment.from(line.children.slice(first, last + 1)))];
}

const continues = (block: Node, last: Node) =>
  isList(block) &&
  block.type === last.type &&
  (block.type.name === "bulletList" || block.attrs.start === last.attrs.start + last.childCount);

/** An item begins with a paragraph. */
function itemContent(blocks: Node[], schema: Schema): Fragment {
  const [first, ...rest] = blocks;
  const isLine = first?.isTextblock && !first.type.spec.code;
  return Fragment.from([schema.node("paragraph", null, isLine ? first.content : []), ...(isLine ? rest : blocks)]);
}

const startOf = (list: HTMLElement) => Number(/^\d{1,8}$/.exec(list.getAttribute("start") ?? "")?.[0] ?? 1);

function languageOf(pre: HTMLElement) {
  const classes = [pre.firstElementChild, pre, pre.parentElement].map((element) => element?.className).join(" ");
  return { language: /\b(?:language|highlight-source)-([\w+#-]+)/.exec(classes)?.[1] ?? null };
}

function codeIn(pre: globalThis.Node): string {
  const textOf = (node: globalThis.Node): string => {
    if (node.nodeName === "BR") return "\n";
    if (node.nodeName === "#text") return node.textContent ?? "";
    const text = [...node.childNodes].map(textOf).join("");
    return node.nodeName === "DIV" && !text.endsWith("\n") ? `${text}\n` : text;
  };
  return textOf(pre).replace(/\n$/, "");
}

function linkOf(link: HTMLElement) {
  const href = link.getAttribute("href")?.trim() ?? "";
  const [before, after] = [link.previousSibling, link.nextSibling].map((node) => node?.textContent ?? "");
  const isLink = !isBareAddress(link.textContent, href, before, after);
  return isLink && { href, title: link.title.replace(/\s+/g, " ").trim() || null };
}

/** Markdown has no merged cells. A merged cell's text goes in the first place that it covers, and the rest are empty. */
function rowsOf({ rows }: HTMLTableElement, blocksIn: (cell: Element) => Node[], schema: Schema): Fragment {
  const grid = [...rows].map((): (HTMLTableCellElement | null)[] => []);
  [...rows].forEach((row, top) => {
    let left = 0;
    for (const cell of row.cells) {
      while (grid[top]?.[left] !== undefined) left++;
      const covered = grid.slice(top, cell.getAttribute("rowspan") === "0" ? undefined : top + cell.rowSpan);
      for (const [down, places] of covered.entries())
        for (let across = 0; across < cell.colSpan; across++)
          places[left + across] ??= down === 0 && across === 0 ? cell : null;
    }
  });

  const filled = grid.filter((places) => places.length > 0);
  const width = Math.max(...filled.map((places) => places.findLastIndex(Boolean) + 1));
  const rowOf = (places: (HTMLTableCellElement | null)[], top: number) =>
    Array.from({ length: width }, (_, column) => {
      const [cell, header] = [places[column], filled[0]?.[column]];
      const align =
        /^(center|right)$/.exec(header?.style.textAlign || header?.getAttribute("align") || "")?.[0] ?? null;
      const line = schema.node("paragraph", null, cell ? flattened(blocksIn(cell), schema) : []);
      return schema.node(top === 0 ? "tableHeader" : "tableCell", { align }, line);
    });
  return Fragment.from(filled.map((places, top) => schema.node("tableRow", null, rowOf(places, top))));
}
