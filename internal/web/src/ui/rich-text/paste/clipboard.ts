import type { Mark, Node, Schema } from "@tiptap/pm/model";
import { read } from "@/ui/rich-text/read";
import { cleanHtml, parseHtml } from "./clean-html";
import { htmlBlocks } from "./html-blocks";
import { plainBlocks } from "./lines";
import { escapeMarksInNames, isMarkdownDocument } from "./markdown-document";

export interface Clipboard {
  text: string;
  html: string;
  /** What VS Code says of the file that was copied from. */
  editorData: string;
}

/** The blocks that a clipboard stands for. Plain text takes on `marks`. */
export function readClipboard({ text, html, editorData }: Clipboard, schema: Schema, marks: readonly Mark[]): Node[] {
  const page = parseHtml(html);
  const language = /"mode":\s*"([\w+#-]+)"/.exec(editorData)?.[1];
  const isProse = language === "markdown" || language === "plaintext";
  const isCode = language !== undefined || isFromCodeEditor(page);
  const isOneLine = !text.trim().includes("\n");

  const mayBeMarkdown = language ? isProse : isCode || !page.querySelector(":not(div, span, br, meta)");
  if (mayBeMarkdown && ((language === "markdown" && !isOneLine) || isMarkdownDocument(text)))
    return [...read(escapeMarksInNames(text), schema).doc.children];
  if (isCode && !isProse && !isOneLine)
    return [schema.node("codeBlock", { language }, schema.text(text.replace(/\n$/, "")))];

  const blocks = html && !(isCode && text) ? htmlBlocks(cleanHtml(page), schema) : [];
  if (blocks.length > 0) return withOuterSpaces(blocks, text);
  return text ? plainBlocks(text, schema, marks) : [];
}

/** A code editor's HTML only colours the text, in a box that is styled as code. */
function isFromCodeEditor(page: HTMLElement): boolean {
  if (page.querySelector("[class], :not(div, span, br, pre, meta, font)")) return false;
  return [...page.querySelectorAll<HTMLElement>("div, pre")].some(
    ({ dataset, textContent }) =>
      /white-space:\s*pre\s*(;|$)|monospace/.test(dataset.style ?? "") &&
      textContent.trim() === page.textContent.trim(),
  );
}

/** HTML has no spaces at the ends of a line, which a few words need to stay apart from their new neighbours. */
function withOuterSpaces(blocks: Node[], text: string): Node[] {
  const [line, second] = blocks;
  if (second || line?.type.name !== "paragraph") return blocks;
  const space = (edge: RegExp) => (edge.test(text) && !edge.test(line.textContent) ? [line.type.schema.text(" ")] : []);
  return [line.type.create(null, [...space(/^[ \u00a0]/), ...line.children, ...space(/[ \u00a0]$/)])];
}
