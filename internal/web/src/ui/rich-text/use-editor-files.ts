import { Selection } from "@tiptap/pm/state";
import type { Editor } from "@tiptap/react";
import { use, useEffect, useLayoutEffect } from "react";
import { addressOf } from "@/ui/files/addresses";
import type { FileMention } from "@/ui/files/EmbeddedFile";
import { FilesContext, isImage } from "@/ui/files/files";
import { mentionOfUpload } from "@/ui/files/mention-of-upload";
import { isFile } from "./file-node";
import { insert } from "./paste/insert";

/** Lets an editor take files. Returns what uploads some and puts them at the caret, or nothing outside a FileArea. */
export function useEditorFiles(editor: Editor, forComment?: boolean) {
  const files = use(FilesContext);
  const attach = files
    ? (chosen: File[]) => {
        insertFiles(
          editor,
          chosen.map((file) => mentionOfUpload(file, files.upload(file, forComment))),
        );
        editor.view.focus();
      }
    : undefined;
  useLayoutEffect(() => {
    if (!editor.isDestroyed) editor.storage.pasteAndDrop.onFiles = attach;
  });

  const onUploadEnd = files?.onUploadEnd;
  useEffect(
    () =>
      onUploadEnd?.((address, file) => {
        if (editor.isDestroyed) return;
        const { doc, tr } = editor.state;
        doc.descendants((node, position) => {
          if (!isFile(node) || node.attrs.address !== address) return;
          const at = tr.mapping.map(position);
          if (file) tr.setNodeAttribute(at, "address", addressOf(file)).setNodeAttribute(at, "asImage", isImage(file));
          else tr.delete(at, at + node.nodeSize);
        });
        if (tr.docChanged) editor.view.dispatch(tr.setMeta("addToHistory", false));
      }),
    [editor, onUploadEnd],
  );

  return attach;
}

/** Images get lines of their own, and typing goes on below them. Other files join the line. */
function insertFiles({ view, schema }: Editor, mentions: FileMention[]) {
  const { selection, tr } = view.state;
  if (selection.$from.parent.type.spec.code) {
    const after = selection.$from.after();
    view.dispatch(tr.insert(after, schema.node("paragraph")).setSelection(Selection.near(tr.doc.resolve(after))));
  }

  const nodes = mentions.map((mention) => schema.node("file", mention));
  const line = (...content: typeof nodes) => schema.node("paragraph", null, content);
  if (!mentions.some(({ asImage }) => asImage))
    return insert(view, [line(...nodes.flatMap((node) => [node, schema.text(" ")]))]);
  const before = view.state.selection.$from.parentOffset > 0 ? [line()] : [];
  insert(view, [...before, ...nodes.map((node) => line(node)), line()]);
}
