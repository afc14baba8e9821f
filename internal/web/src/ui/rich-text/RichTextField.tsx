import { EditorContent } from "@tiptap/react";
import { FileCode } from "lucide-react";
import { type ReactNode, useLayoutEffect, useState } from "react";
import { AttachTool } from "@/ui/files/AttachTool";
import { MentionList } from "@/ui/markdown/MentionList";
import { SourceField } from "@/ui/text/SourceField";
import type { RichTextProps } from "./props";
import { RichTextToolbar, Tool } from "./RichTextToolbar";
import { useEditorFiles } from "./use-editor-files";
import { useMarkdownEditor } from "./use-markdown-editor";

/** Longer text opens as source, where typing stays quick. */
const longestRichText = 100_000;

export default function RichTextField(props: RichTextProps) {
  const [asSource, setAsSource] = useState(props.value.length > longestRichText);
  const [autoFocus, setAutoFocus] = useState(props.autoFocus);

  function switchMode() {
    setAsSource(!asSource);
    setAutoFocus(true);
  }

  const Mode = asSource ? SourceField : Rich;
  return (
    <Mode {...props} autoFocus={autoFocus}>
      <Tool icon={FileCode} label="Edit as Markdown" isOn={asSource} onPress={switchMode} />
    </Mode>
  );
}

type ModeProps = RichTextProps & { children: ReactNode };

function Rich({ autoFocus, mentions, isComment, children, ...options }: ModeProps) {
  const editor = useMarkdownEditor(options);
  const attach = useEditorFiles(editor, isComment);
  useLayoutEffect(() => {
    if (!autoFocus || editor.isDestroyed) return;
    editor.commands.focus("end");
    // The command waits for the next frame, and a key pressed until then would be lost.
    editor.view.focus();
  }, [editor, autoFocus]);

  return (
    <>
      <div className="rich-text-bar">
        <RichTextToolbar editor={editor} />
        {attach && <AttachTool onChoose={attach} />}
        {children}
      </div>
      {/* A dialog would move the focus on a Tab that has already indented an item or changed cells. */}
      <EditorContent
        editor={editor}
        onKeyDown={(event) => event.key === "Tab" && event.defaultPrevented && event.stopPropagation()}
      />
      {mentions && <MentionList editor={editor} people={mentions} />}
    </>
  );
}
