import type { Html, Parents, Text } from "mdast";
import type { Options } from "react-markdown";

/** The one piece of HTML that is understood, since a cell or a heading has no other way to break its line. */
export const isBreakTag = (html: string) => /^<br\s*\/?>$/i.test(html);

const text = (value: string) => ({ type: "text" as const, value });
const lineBreak = () => [{ type: "element" as const, tagName: "br", properties: {}, children: [] }, text("\n")];

/** Text, in a span that keeps its spaces if the page might collapse them. */
function spaced(line: string) {
  if (!/^ |\t| {2}/.test(line)) return text(line);
  return { type: "element" as const, tagName: "span", properties: { className: ["spaced"] }, children: [text(line)] };
}

/** Draws line ends and spaces as the editor shows them, in any block. */
export const lineHandlers: NonNullable<Options["remarkRehypeOptions"]>["handlers"] = {
  text: (_, { value }: Text) =>
    value.split(/\r\n?|\n/).flatMap((line, index) => [...(index ? lineBreak() : []), spaced(line)]),
  html: (_, { value }: Html, parent?: Parents) =>
    isBreakTag(value) && parent?.type !== "root" ? lineBreak() : text(value),
};
