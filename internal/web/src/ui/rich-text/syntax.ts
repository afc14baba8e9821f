import type { Nodes, Root } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown, gfmToMarkdown } from "mdast-util-gfm";
import { type Options, toMarkdown } from "mdast-util-to-markdown";
import { gfm } from "micromark-extension-gfm";

/** The parser that also draws stored text, so the editor and the page agree on what a text means. */
export function parse(text: string): Root {
  return fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
}

/** An underscore inside a word means nothing, and escaping it would break an @first_last mention. */
const needlessEscape = /(?<=[\p{L}\p{N}])\\_(?=[\p{L}\p{N}])/gu;

const spelling: Options = {
  extensions: [gfmToMarkdown({ tablePipeAlign: false })],
  handlers: { text: (node, _, state, info) => state.safe(node.value, info).replace(needlessEscape, "_") },
};

export const print = (node: Nodes) => toMarkdown(node, spelling).replace(/\n$/, "");

export const startOf = (node: Nodes) => node.position?.start.offset ?? 0;
export const endOf = (node: Nodes) => node.position?.end.offset ?? 0;
