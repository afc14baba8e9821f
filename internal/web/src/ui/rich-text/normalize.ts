import { Extension } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { Plugin, type Transaction } from "@tiptap/pm/state";
import { markAddresses } from "./addresses";

/** After each edit, makes what changed look as it will once it is saved. */
export const Normalize = Extension.create({
  name: "normalize",
  addProseMirrorPlugins: () => [
    new Plugin({
      appendTransaction(edits, { doc: old }, { doc, tr, storedMarks }) {
        // Text that was just read is already as saved, and redrawing a word would interrupt an input method.
        if (edits.some((edit) => edit.getMeta("preventUpdate") || edit.getMeta("composition"))) return;
        const start = old.content.findDiffStart(doc.content);
        if (start === null) return;
        const end = old.content.findDiffEnd(doc.content)?.b ?? start;
        const [from, to] = [Math.min(start, end) - 1, Math.max(start, end) + 1];

        doc.nodesBetween(Math.max(from, 0), Math.min(to, doc.content.size), (node, position, parent) => {
          if (node.type.name === "table") normalizeCells(tr, node, position + 1);
          if (!node.isTextblock || node.type.spec.code) return;
          if (parent?.type.spec.tableRole) freePipes(tr, node, position + 1);
          markAddresses(tr, tr.doc.nodeAt(position) ?? node, position + 1);
        });
        return tr.docChanged ? tr.setStoredMarks(storedMarks) : undefined;
      },
    }),
  ],
});

/** In Markdown the first row is the header, and it aligns each column. */
function normalizeCells(tr: Transaction, table: Node, start: number) {
  const { tableHeader, tableCell } = table.type.schema.nodes;
  table.forEach((row, rowOffset, rowIndex) => {
    row.forEach((cell, offset, column) => {
      const type = rowIndex === 0 ? tableHeader : tableCell;
      const align = table.child(0).maybeChild(column)?.attrs.align ?? null;
      if (cell.type !== type || cell.attrs.align !== align)
        tr.setNodeMarkup(start + rowOffset + 1 + offset, type, { align });
    });
  });
}

/** In a cell, code cannot spell a pipe after a backslash, and source cannot hold one without. Such a pipe is plain text. */
function freePipes(tr: Transaction, line: Node, start: number) {
  const { code, source } = line.type.schema.marks;
  const text = line.textBetween(0, line.content.size, null, " ");
  for (const { index } of text.matchAll(/\|/g))
    tr.removeMark(start + index, start + index + 1, text[index - 1] === "\\" ? code : source);
}
