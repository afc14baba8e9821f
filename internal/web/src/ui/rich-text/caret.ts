import type { Node } from "@tiptap/pm/model";
import { diffArrays } from "diff";

/** Where a position of `old` is in `doc`, another version of the same text. */
export function samePlace(position: number, old: Node, doc: Node): number {
  const [before, after] = [linesOf(old), linesOf(doc)];
  const passed = before.filter(({ start }) => start <= position);
  const own = passed.pop();
  if (!own || old.textContent === "") return doc.content.size;

  const offset = textOf(passed).length + Math.min(position - own.start, own.text.length - 1);
  let rest = follow(offset, textOf(before), textOf(after), [/.*\n/g, /[\p{L}\p{N}]+|[\s\S]/gu]);
  for (const { start, text } of after) {
    if (rest < text.length) return start + rest;
    rest -= text.length;
  }
  return doc.content.size;
}

interface Line {
  start: number;
  /** One character to a position, and then a line end. */
  text: string;
}

const textOf = (lines: Line[]) => lines.map(({ text }) => text).join("");

function linesOf(doc: Node): Line[] {
  const lines: Line[] = [];
  doc.descendants((node, position) => {
    if (!node.isTextblock) return;
    const text = node.textBetween(0, node.content.size, null, " ").replace(/\s/g, " ");
    lines.push({ start: position + 1, text: `${text}\n` });
  });
  return lines;
}

/** Follows the character at `offset` through a comparison by each of `units` in turn, or else to the end of what replaced it. */
function follow(offset: number, old: string, text: string, [unit, ...finer]: RegExp[]): number {
  const changes = unit && diffArrays(old.match(unit) ?? [], text.match(unit) ?? [], { maxEditLength: 1000 });
  if (!changes) return text.replace(/\n$/, "").length;

  let [oldAt, at] = [0, 0];
  for (const [index, { value, added, removed }] of changes.entries()) {
    const part = value.join("");
    if (!added && offset < oldAt + part.length) {
      if (!removed) return at + offset - oldAt;
      const next = changes[index + 1];
      return at + follow(offset - oldAt, part, next?.added ? next.value.join("") : "", finer);
    }
    if (!added) oldAt += part.length;
    if (!removed) at += part.length;
  }
  return at;
}
