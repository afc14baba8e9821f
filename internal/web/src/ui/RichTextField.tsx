import { EditorContent } from "@tiptap/react";
import { FileCode } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useState } from "react";
import { focusAtEnd, pressed } from "./keys";
import { MentionList } from "./MentionList";
import type { RichTextProps } from "./RichTextEditor";
import { RichTextToolbar, Tool } from "./RichTextToolbar";
import { useMarkdownEditor } from "./rich-text/use-markdown-editor";
import "./markdown.css";
import "./rich-text/rich-text.css";

/** Longer text opens as source, where typing stays quick. */
const longestRichText = 100_000;

export default function RichTextField(props: RichTextProps) {
  const [asSource, setAsSource] = useState(props.value.length > longestRichText);
  const [autoFocus, setAutoFocus] = useState(props.autoFocus);

  function switchMode() {
    setAsSource(!asSource);
    setAutoFocus(true);
  }

  function submitOnEnter(event: KeyboardEvent) {
    if (!props.onSubmit || !pressed(event, "Enter") || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    props.onSubmit();
  }

  const Mode = asSource ? Source : Rich;
  return (
    <div className="rich-text" onKeyDownCapture={submitOnEnter}>
      <Mode {...props} autoFocus={autoFocus}>
        <Tool icon={FileCode} label="Edit as Markdown" isOn={asSource} onPress={switchMode} />
      </Mode>
    </div>
  );
}

type ModeProps = RichTextProps & { children: ReactNode };

function Rich({ autoFocus, mentions, children, ...options }: ModeProps) {
  const editor = useMarkdownEditor(options);
  useEffect(() => {
    if (autoFocus && !editor.isDestroyed) editor.commands.focus("end");
  }, [editor, autoFocus]);

  return (
    <>
      <div className="rich-text-bar">
        <RichTextToolbar editor={editor} />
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

function Source({ label, placeholder, value, onChange, autoFocus, children }: ModeProps) {
  return (
    <>
      <div className="rich-text-bar">
        <small className="faint">Markdown</small>
        {children}
      </div>
      <textarea
        ref={autoFocus ? focusAtEnd : undefined}
        className="text-area"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </>
  );
}
