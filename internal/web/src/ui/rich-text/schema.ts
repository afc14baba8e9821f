import { Extension, Mark, Node } from "@tiptap/core";
import { Code } from "@tiptap/extension-code";
import { Table, TableCell, TableHeader, TableRow } from "@tiptap/extension-table";
import { StarterKit } from "@tiptap/starter-kit";
import { Address } from "./addresses";
import { FileNode } from "./file-node";
import { TaskableItem } from "./list-item";

/** Markdown that the editor has no form for. It is shown and written as it was typed. */
const SourceBlock = Node.create({
  name: "sourceBlock",
  group: "block",
  content: "text*",
  marks: "",
  code: true,
  defining: true,
  parseHTML: () => [{ tag: 'pre[data-source=""]', preserveWhitespace: "full", priority: 60 }],
  renderHTML: () => ["pre", { "data-source": "", spellcheck: "false" }, 0],
});

const SourceSpan = Mark.create({
  name: "source",
  code: true,
  inclusive: false,
  parseHTML: () => [{ tag: 'span[data-source=""]' }],
  renderHTML: () => ["span", { "data-source": "", spellcheck: "false" }, 0],
});

const blocks = ["paragraph", "heading", "codeBlock", "sourceBlock", "horizontalRule", "blockquote"];
const lists = ["bulletList", "orderedList", "listItem"];
const unseen = { default: null, rendered: false, keepOnSplit: false, parseHTML: () => null };

/** Hidden attributes that record where a block came from, for writing it back as Markdown. */
const Provenance = Extension.create({
  name: "provenance",
  addGlobalAttributes: () => [
    { types: [...blocks, ...lists, "table", "tableRow"], attributes: { origin: unseen } },
    { types: ["codeBlock"], attributes: { meta: unseen } },
    { types: ["hardBreak"], attributes: { hard: unseen } },
  ],
});

/** Only what Markdown can store: no underline, and one paragraph to a table cell. */
export const extensions = [
  StarterKit.configure({
    underline: false,
    code: false,
    listItem: false,
    link: { openOnClick: false, autolink: false, linkOnPaste: false },
  }),
  Code.extend({ excludes: "source" }),
  TaskableItem,
  Table.configure({ View: null, renderWrapper: true }),
  TableRow,
  TableHeader.extend({ content: "paragraph" }),
  TableCell.extend({ content: "paragraph" }),
  SourceBlock,
  SourceSpan,
  Address,
  FileNode,
  Provenance,
];
