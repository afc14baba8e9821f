import type { Node } from "@tiptap/pm/model";

export const hasMark = (node: Node, name: string) => node.marks.some((mark) => mark.type.name === name);

/** A line's text with one character to each position: a space for a break, and `filler` under any of `marks`. */
export function maskedText(line: Node, marks: string[], filler: string): string {
  const parts = line.children.map((node) =>
    node.text && marks.some((name) => hasMark(node, name)) ? filler.repeat(node.nodeSize) : (node.text ?? " "),
  );
  return parts.join("");
}
