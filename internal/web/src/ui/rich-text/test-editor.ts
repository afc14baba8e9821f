import { Editor } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { EditorState, TextSelection } from "@tiptap/pm/state";
import { afterAll, expect } from "vitest";
import { editorOptions } from "./editor-options";
import { type Reading, read } from "./read";
import { write } from "./write";

// There is no layout to scroll.
const editor = new Editor({ ...editorOptions, editorProps: { handleScrollToSelection: () => true } });
afterAll(() => editor.destroy());

/** The real editor, driven through the events that a browser sends. Opening a text closes the one before. */
export class TestEditor {
  readonly editor = editor;
  private readonly reading: Reading;

  /** The caret starts in place of a ‸ in `text`, or else at the end. */
  constructor(text = "") {
    editor.view.updateState(EditorState.create({ schema: editor.schema, plugins: editor.state.plugins }));
    this.reading = read(text, editor.schema);
    const { tr } = editor.state;
    editor.view.dispatch(
      tr.replaceWith(0, tr.doc.content.size, this.reading.doc.content).setMeta("preventUpdate", true),
    );

    let caret: number | undefined;
    editor.state.doc.descendants(({ text }, position) => {
      if (text?.includes("‸")) caret = position + text.indexOf("‸");
    });
    editor.commands.setTextSelection(caret ?? editor.state.doc.content.size);
    if (caret !== undefined) editor.view.dispatch(editor.state.tr.delete(caret, caret + 1));
  }

  /** Types key by key. A line end is Enter, and ↵ is Shift+Enter. */
  type(keys: string): this {
    const { view } = this.editor;
    for (const key of keys) {
      if (key === "\n" || key === "↵") this.press(key === "↵" ? "Shift-Enter" : "Enter");
      else {
        const { from, to } = view.state.selection;
        const insert = () => view.state.tr.insertText(key, from, to);
        if (!view.someProp("handleTextInput", (handle) => handle(view, from, to, key, insert))) view.dispatch(insert());
      }
    }
    return this;
  }

  /** Presses a key such as `Ctrl-Shift-v`. */
  press(keys: string): this {
    const [ctrlKey, shiftKey, altKey] = ["Ctrl-", "Shift-", "Alt-"].map((name) => keys.includes(name));
    const key = keys.split("-").at(-1);
    editor.view.dom.dispatchEvent(new KeyboardEvent("keydown", { key, ctrlKey, shiftKey, altKey, cancelable: true }));
    return this;
  }

  /** Selects the text nearest to these positions, which wrap around the document. */
  select(from: number, length: number): this {
    const { doc, tr } = editor.state;
    const at = (position: number) => doc.resolve(position % doc.content.size);
    editor.view.dispatch(tr.setSelection(TextSelection.between(at(from), at(from + length))));
    return this;
  }

  paste(text: string, html = "", more: Record<string, string> = {}): this {
    const data: Record<string, string> = { "text/plain": text, "text/html": html, ...more };
    const clipboardData = { getData: (type: string) => data[type] ?? "", files: [] };
    this.editor.view.dom.dispatchEvent(Object.assign(new Event("paste", { cancelable: true }), { clipboardData }));
    return this;
  }

  /** The text in sight, with a line end for each break and between blocks. */
  get shown(): string {
    const { doc } = this.editor.state;
    return doc.textBetween(0, doc.content.size, "\n", "\n");
  }

  /** The Markdown, which is first checked to open as what the editor shows now. */
  save(): string {
    const { doc } = this.editor.state;
    doc.check();
    const text = write(doc, this.reading);
    expect(outline(read(text, this.editor.schema).doc), `saved as:\n${text}\n`).toEqual(outline(doc));
    return text;
  }
}

/** What can be seen of a block: all but its empty lines and the spaces that end a line. */
function outline(block: Node): string[] {
  const { level, start, checked, language, align } = block.attrs;
  const name = block.type.name + JSON.stringify({ level, start, checked, language, align });
  if (block.type.spec.code) return [`${name} ${JSON.stringify(block.textContent)}`];
  const parts = block.isTextblock ? [spelled(block)].filter(Boolean) : block.children.flatMap(outline);
  const isUnseen = parts.length === 0 && (block.isTextblock || block.type.name === "blockquote");
  return isUnseen ? [] : [name, ...parts.map((part) => `  ${part}`)];
}

/** A line with the marks of each character. Of links only those to /linked count, since an address may open as either kind. */
function spelled(line: Node): string {
  const parts = line.children.map(({ text = "\n", marks }) => {
    const names = marks
      .filter(({ type, attrs }) => type.name !== "address" && (type.name !== "link" || attrs.href === "/linked"))
      .map(({ type, attrs }) => `⟨${type.name}${attrs.href ?? ""}⟩`);
    return text.replace(/\S/gu, (character) => character + names.join(""));
  });
  return parts
    .join("")
    .replace(/[^\S\n]+$/gm, "")
    .replace(/^\n+|\n+$/g, "");
}
