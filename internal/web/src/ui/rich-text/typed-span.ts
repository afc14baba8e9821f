import type { Nodes } from "mdast";
import { endOf, parse, startOf } from "./syntax";

/** A piece of inline Markdown: its marks run from `from` to `to`, and its text from `textFrom` to `textTo`. */
export interface TypedSpan {
  mark: string;
  link?: { href: string; title?: string | null };
  from: number;
  to: number;
  textFrom: number;
  textTo: number;
  /** A span that fills this one, as in `***both***`. */
  inner?: TypedSpan;
}

/** Put before a line, so that the parser takes none of it for a block's marks. */
const lead = "x ";

/** Scripts that have no spaces between their words. */
const unspaced = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\u3000-\u303f\u30fc\uff00-\uffef]/u;

/** The span that CommonMark closes at `end` of a line, unless its marks are more likely meant as they stand. */
export function spanEndingAt(line: string, end: number): TypedSpan | undefined {
  const text = lead + line.slice(0, end + 2);
  const find = (node: Nodes): TypedSpan | undefined => {
    const span = endOf(node) === lead.length + end ? spanOf(node, text) : undefined;
    return span ?? ("children" in node ? node.children.map(find).find(Boolean) : undefined);
  };
  const span = find(parse(text));
  if (!span || opensCode(line.slice(0, span.from))) return undefined;
  return standsApart(line, span.from, span.to) ? span : undefined;
}

/** Whether the marks from `from` to `to` are around words, and not part of a name, path or sum such as `2*3*4`. */
export function standsApart(text: string, from: number, to: number): boolean {
  const [before, opening] = [text[from - 1] ?? " ", text.slice(from, from + 3)];
  if (/^[*_~]/.test(opening)) {
    const startsFileName = /^\.[a-z\d]/i.test(text.slice(to, to + 2));
    // As in `*.js and src/*`, or from one COUNT(*) to the next.
    const joinsWildcards = /^\*([,/)\]}]|\.(?!\.))|[([{/\\=]\*$|^\*\*\/.*\/\*\*$/.test(text.slice(from, to));
    if (startsFileName || joinsWildcards) return false;
  }
  if (/[\s([{"'“‘«—–]/.test(before) || unspaced.test(before)) return true;
  // Within a word, only double marks around letters are surely no product or power.
  if (/\p{L}/u.test(before)) return /^(\*\*|~~)\p{L}{2,}\1$/u.test(text.slice(from, to));
  return !/\p{N}/u.test(before) && /^(`|(\*\*|~~)\p{L})/u.test(opening);
}

/** Whether code that was begun in this text is still to be closed. */
function opensCode(text: string): boolean {
  let open: string | undefined;
  for (const { 0: run, index } of text.matchAll(/`+/g)) {
    if (open === run) open = undefined;
    else if (!/[a-z\d\\]/i.test(text.charAt(index - 1))) open ??= run;
  }
  return open !== undefined;
}

function spanOf(node: Nodes, text: string): TypedSpan | undefined {
  const source = text.slice(startOf(node), endOf(node));
  const [from, to] = [startOf(node) - lead.length, endOf(node) - lead.length];

  function span(mark: string, opening: number, closing = opening): TypedSpan {
    const [only, second] = "children" in node ? node.children : [];
    const inner = only && !second ? spanOf(only, text) : undefined;
    return { mark, from, to, textFrom: from + opening, textTo: to - closing, inner };
  }

  switch (node.type) {
    case "strong":
      return span("bold", 2);
    case "emphasis":
      return span("italic", 1);
    case "delete":
      return source.startsWith("~~") ? span("strike", 2) : undefined;
    case "inlineCode":
      return span("code", (source.length - node.value.length) / 2);
    case "link": {
      const labelEnd = source.lastIndexOf("](");
      if (!source.startsWith("[") || !node.url || source.slice(1, labelEnd).trim() === "") return undefined;
      return { ...span("link", 1, source.length - labelEnd), link: { href: node.url, title: node.title } };
    }
  }
  return undefined;
}
