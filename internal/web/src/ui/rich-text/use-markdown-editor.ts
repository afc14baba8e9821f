import { Placeholder } from "@tiptap/extensions";
import { Slice } from "@tiptap/pm/model";
import { Selection } from "@tiptap/pm/state";
import type { EditorView } from "@tiptap/pm/view";
import { type Editor, useEditor } from "@tiptap/react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { type Reading, read } from "./read";
import { extensions } from "./schema";
import { write } from "./write";

interface Options {
  label: string;
  placeholder?: string;
  value: string;
  onChange(value: string): void;
}

/** A Tiptap editor that holds `value`, and reports Markdown only when an edit has changed it. */
export function useMarkdownEditor({ label, placeholder = "", value, onChange }: Options): Editor {
  const held = useRef<{ text: string; reading: Reading }>(null);
  const [allExtensions] = useState(() => [...extensions, Placeholder.configure({ placeholder })]);
  const editorProps = useMemo(
    () => ({
      attributes: { class: "markdown", role: "textbox", "aria-multiline": "true", "aria-label": label },
      handlePaste: pasteMarkdown,
    }),
    [label],
  );

  const editor = useEditor({
    extensions: allExtensions,
    editorProps,
    // The content security policy admits no style element without the page's nonce.
    injectCSS: false,
    onUpdate({ editor }) {
      if (!held.current) return;
      const text = write(editor.state.doc, held.current.reading);
      if (text === held.current.text) return;
      held.current.text = text;
      onChange(text);
    },
  });

  useLayoutEffect(() => {
    if (editor.isDestroyed || (held.current?.text === value && held.current.reading.doc.type.schema === editor.schema))
      return;
    const reading = read(value, editor.schema);
    const { tr, selection } = editor.state;
    tr.replaceWith(0, tr.doc.content.size, reading.doc.content);
    tr.setSelection(Selection.near(tr.doc.resolve(Math.min(selection.head, tr.doc.content.size))));
    held.current = { text: value, reading };
    editor.view.dispatch(
      tr.setMeta("addToHistory", false).setMeta("preventAutolink", true).setMeta("preventUpdate", true),
    );
  }, [editor, value]);

  return editor;
}

/** Plain text on the clipboard is taken as Markdown. */
function pasteMarkdown(view: EditorView, { clipboardData }: ClipboardEvent): boolean {
  const text = clipboardData?.getData("text/plain") ?? "";
  const { tr, selection, schema } = view.state;
  if (!/\S\s+\S/.test(text) || clipboardData?.getData("text/html") || selection.$from.parent.type.spec.code)
    return false;

  const { content, firstChild, lastChild } = read(text, schema).doc;
  // A line of prose joins the line that it is pasted into, spaces and all.
  if (content.childCount === 1 && firstChild?.type.name === "paragraph" && firstChild.textContent === text.trim())
    return false;
  const open = (node: typeof firstChild) => (node?.type.name === "paragraph" ? 1 : 0);
  view.dispatch(tr.replaceSelection(new Slice(content, open(firstChild), open(lastChild))).scrollIntoView());
  return true;
}
