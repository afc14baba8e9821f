import { Placeholder } from "@tiptap/extensions";
import type { Node } from "@tiptap/pm/model";
import { TextSelection } from "@tiptap/pm/state";
import { type Editor, useEditor } from "@tiptap/react";
import { useLayoutEffect, useMemo, useRef, useState } from "react";
import { samePlace } from "./caret";
import { editorOptions } from "./editor-options";
import { type Reading, read } from "./read";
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
  const [allExtensions] = useState(() => [...editorOptions.extensions, Placeholder.configure({ placeholder })]);
  const editorProps = useMemo(
    () => ({
      attributes: { class: "markdown", role: "textbox", "aria-multiline": "true", "aria-label": label },
    }),
    [label],
  );

  const editor = useEditor({
    ...editorOptions,
    extensions: allExtensions,
    editorProps,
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
    held.current = { text: value, reading };
    replaceText(editor, reading.doc);
  }, [editor, value]);

  return editor;
}

/** Shows another version of the text, with the selection at the same words. */
function replaceText(editor: Editor, { content }: Node) {
  const { tr, doc: old, selection } = editor.state;
  editor.view.dispatch(
    tr.replaceWith(0, old.content.size, content).setMeta("addToHistory", false).setMeta("preventUpdate", true),
  );
  // Read again, since the editor may have added an empty last line.
  const { doc } = editor.state;
  const place = (position: number) => doc.resolve(samePlace(position, old, doc));
  editor.view.dispatch(
    editor.state.tr.setSelection(TextSelection.between(place(selection.anchor), place(selection.head))),
  );
}
