import { Extension } from "@tiptap/core";
import type { Node } from "@tiptap/pm/model";
import { type EditorState, Plugin, Selection, TextSelection } from "@tiptap/pm/state";
import type { EditorView } from "@tiptap/pm/view";
import { filesIn } from "@/ui/files/transfer";
import { findAddresses } from "@/ui/rich-text/addresses";
import { type Clipboard, readClipboard } from "./clipboard";
import { insert } from "./insert";
import { plainBlocks } from "./lines";

interface PasteStorage {
  /** Takes the files that are pasted or dropped. */
  onFiles?(files: File[]): void;
}

declare module "@tiptap/core" {
  interface Storage {
    pasteAndDrop: PasteStorage;
  }
}

/** Takes over pasting and dropping from ProseMirror, which would let in more than Markdown can hold. */
export const Paste = Extension.create({
  name: "pasteAndDrop",
  addStorage: (): PasteStorage => ({}),
  addProseMirrorPlugins() {
    const { editor } = this;
    const take = (files: File[]) => editor.storage.pasteAndDrop.onFiles?.(files);
    let asPlainText = false;
    return [
      new Plugin({
        props: {
          handleDOMEvents: {
            keydown(_, { shiftKey, key, ctrlKey, metaKey }) {
              asPlainText = shiftKey && (ctrlKey || metaKey) && key.toLowerCase() === "v";
            },
            paste(view, event) {
              if (!event.clipboardData) return false;
              event.preventDefault();
              const files = filesIn(event.clipboardData);
              if (files.length > 0) take(files);
              else paste(view, event.clipboardData, asPlainText);
              asPlainText = false;
              return true;
            },
            drop(view, event) {
              const position = placeOf(view, event);
              if (view.dragging || !event.dataTransfer || position === undefined) return false;
              event.preventDefault();
              view.dispatch(view.state.tr.setSelection(Selection.near(view.state.doc.resolve(position))));
              view.focus();
              if (event.dataTransfer.files.length > 0) take([...event.dataTransfer.files]);
              else paste(view, event.dataTransfer, false);
              return true;
            },
          },
          // Blocks that are dragged within the editor would split the table that they land in.
          handleDrop(view, event, slice, moved) {
            const position = placeOf(view, event);
            const { doc, tr } = view.state;
            if (position === undefined || !doc.resolve(position).node(-1)?.type.spec.tableRole) return false;
            if (moved) tr.deleteSelection();
            view.dispatch(tr.setSelection(Selection.near(tr.doc.resolve(tr.mapping.map(position)))));
            const lines: Node[] = [];
            slice.content.descendants((node) => void (node.isTextblock && lines.push(node)));
            insert(view, lines);
            return true;
          },
        },
      }),
    ];
  },
});

const placeOf = (view: EditorView, { clientX, clientY }: DragEvent) =>
  view.posAtCoords({ left: clientX, top: clientY })?.pos;

function paste(view: EditorView, data: DataTransfer, asPlainText: boolean) {
  const { selection, storedMarks, schema, tr } = view.state;
  const get = (type: string) => data.getData(type).replace(/\r\n?/g, "\n").replaceAll("\0", "\uFFFD");
  const clipboard: Clipboard = {
    text: get("text/plain") || get("text/uri-list"),
    html: get("text/html"),
    editorData: get("vscode-editor-data"),
  };
  const { text } = clipboard;
  const marks = storedMarks ?? selection.$from.marks();

  if (text && selection.$from.parent.type.spec.code) return view.dispatch(tr.insertText(text).scrollIntoView());
  if (text && (asPlainText || marks.some(({ type }) => type.spec.code)))
    return insert(view, plainBlocks(text, schema, marks));
  if (linksSelection(view.state, text))
    return view.dispatch(tr.addMark(selection.from, selection.to, schema.mark("link", { href: text })));

  insert(view, readClipboard(clipboard, schema, marks));
}

/** An address that is pasted over some words makes them a link. */
function linksSelection({ selection, doc }: EditorState, text: string): boolean {
  const { $from, $to, from, to } = selection;
  if (!(selection instanceof TextSelection) || !$from.sameParent($to)) return false;
  const words = doc.textBetween(from, to).trim();
  return words !== "" && findAddresses(words).length === 0 && findAddresses(text)[0]?.href === text;
}
