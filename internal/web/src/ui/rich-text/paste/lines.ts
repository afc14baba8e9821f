import type { Mark, Node, Schema } from "@tiptap/pm/model";
import { isList, isTask } from "@/ui/rich-text/list-item";

/** Text as it stands: an empty line starts a paragraph, and any other line end is a break. */
export function plainBlocks(text: string, schema: Schema, marks: readonly Mark[] = []): Node[] {
  return text
    .split(/\n(?:[ \t]*\n)+/)
    .map((paragraph) => schema.node("paragraph", null, joined(textLines(paragraph, schema, marks), schema)));
}

/** Blocks as the lines of one paragraph, for a table's cell. Bullets, numbers and boxes become text. */
export const flattened = (blocks: readonly Node[], schema: Schema) => joined(blocks.flatMap(linesOf), schema);

type Line = readonly Node[];

function linesOf(block: Node): Line[] {
  const { schema } = block.type;
  if (block.type.spec.code) return textLines(block.textContent, schema, [schema.mark("code")]);
  if (block.isTextblock) return [block.children];
  if (block.type.name === "tableRow")
    return [
      block.children.flatMap((cell, index) => [...(index ? [schema.text(" | ")] : []), ...cell.child(0).children]),
    ];
  if (!isList(block)) return block.children.flatMap(linesOf);

  return block.children.flatMap((item, index) => {
    const bullet = block.type.name === "orderedList" ? `${block.attrs.start + index}. ` : "• ";
    const marker = isTask(item.attrs) ? (item.attrs.checked ? "☑ " : "☐ ") : bullet;
    return linesOf(item).map((line, row) => [schema.text(row === 0 ? marker : "  "), ...line]);
  });
}

const textLines = (text: string, schema: Schema, marks: readonly Mark[]): Line[] =>
  text.split("\n").map((line) => (line ? [schema.text(line, marks)] : []));

const joined = (lines: Line[], schema: Schema) =>
  lines.flatMap((line, index) => (index === 0 ? line : [schema.node("hardBreak"), ...line]));
