import { closeHistory } from "@tiptap/pm/history";
import { Fragment, type Node, Slice } from "@tiptap/pm/model";
import { Selection, type Transaction } from "@tiptap/pm/state";
import { CellSelection, isInTable, handlePaste as pasteCells } from "@tiptap/pm/tables";
import type { EditorView } from "@tiptap/pm/view";
import { isList } from "@/ui/rich-text/list-item";
import { flattened } from "./lines";

/** Puts blocks in place of the selection, in a form that its surroundings can hold. */
export function insert(view: EditorView, blocks: Node[]) {
  const { selection, schema } = view.state;
  const { $from, $to } = selection;
  const tr = closeHistory(view.state.tr);
  const [first, ...rest] = blocks;
  if (!first) return;

  const fillCells = (content: Node) => void pasteCells(view, new Event("paste") as ClipboardEvent, closed([content]));
  if (isInTable(view.state) && first.type.name === "table" && rest.length === 0) return fillCells(first);
  if (selection instanceof CellSelection) return fillCells(schema.node("paragraph", null, flattened(blocks, schema)));

  const joinsText = $from.parent.isTextblock && ($from.parentOffset > 0 || $to.pos < $to.end());
  const isOneLine = rest.length === 0 && first.isTextblock && !first.textContent.includes("\n");
  const inItem = $from.depth > 1 && $from.node(-1).type.name === "listItem" && $from.sameParent($to);
  if (isInTable(view.state) || (isOneLine && joinsText)) tr.replaceSelection(closed(flattened(blocks, schema)));
  else if (inItem && isList(first)) insertItems(tr.deleteSelection(), first, rest);
  else tr.replaceSelection(new Slice(Fragment.from(blocks), openness(first), openness(rest.at(-1) ?? first)));
  view.dispatch(tr.scrollIntoView());
}

const closed = (nodes: Node[]) => new Slice(Fragment.from(nodes), 0, 0);

/** A paragraph at either end joins the line that it is pasted into. */
const openness = (block: Node) => (block.type.name === "paragraph" ? 1 : 0);

/** Makes a list's items the neighbours of the item with the caret. What came after that list comes after them. */
function insertItems(tr: Transaction, list: Node, rest: Node[]) {
  const { $from } = tr.selection;
  const isEmpty = $from.node(-1).childCount === 1 && $from.parent.content.size === 0;
  let at = $from.after(-1);
  if ($from.index(-1) === 0 && $from.parentOffset === 0) at = $from.before(-1);
  else if ($from.pos < $from.end() && !$from.parent.type.spec.code) {
    tr.split($from.pos, 2);
    at = $from.pos + 2;
  }

  if (isEmpty && $from.node(-2).childCount === 1) tr.setNodeMarkup($from.before(-2), list.type, list.attrs);
  tr.replaceWith(at, isEmpty ? $from.after(-1) : at, list.content);
  let end = at + list.content.size;
  if (rest.length > 0) {
    if (tr.doc.resolve(end).nodeAfter) tr.split(end);
    tr.insert(end + 1, rest);
    end += 1 + Fragment.from(rest).size;
  }
  tr.setSelection(Selection.near(tr.doc.resolve(end), -1));
}
