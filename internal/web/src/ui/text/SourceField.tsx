import { type ReactNode, type SyntheticEvent, use, useEffect, useEffectEvent, useLayoutEffect, useRef } from "react";
import { AttachTool } from "@/ui/files/AttachTool";
import type { FileMention } from "@/ui/files/EmbeddedFile";
import { FilesContext } from "@/ui/files/files";
import { mentionOfUpload } from "@/ui/files/mention-of-upload";
import { filesIn } from "@/ui/files/transfer";
import { focusAtEnd } from "@/ui/keyboard/keys";
import type { RichTextProps } from "@/ui/rich-text/props";

const asMarkdown = ({ address, label, asImage }: FileMention) =>
  `${asImage ? "!" : ""}[${label.replace(/[\\*_`[\]<&~|]/g, "\\$&")}](${address})`;

/** Edits Markdown as it is stored. `children` are more tools for its bar. */
export function SourceField(props: RichTextProps & { children?: ReactNode }) {
  const { label, placeholder, value, onChange, autoFocus, isComment, children } = props;
  const files = use(FilesContext);
  const area = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (autoFocus) focusAtEnd(area.current);
  }, [autoFocus]);

  function attach(chosen: File[], event?: SyntheticEvent) {
    const field = area.current;
    if (!files || !field || chosen.length === 0) return;
    event?.preventDefault();
    const mentions = chosen.map((file) => asMarkdown(mentionOfUpload(file, files.upload(file, isComment))));
    field.setRangeText(mentions.join("\n\n"), field.selectionStart, field.selectionEnd, "end");
    field.focus();
    onChange(field.value);
  }

  /** Changes the text in place, since a new value from outside would send the caret to the end. */
  const rewriteInPlace = useEffectEvent((rewrite: (text: string) => string) => {
    const field = area.current;
    if (!field || rewrite(field.value) === field.value) return;
    const place = (offset: number) => rewrite(field.value.slice(0, offset)).length;
    const [start, end] = [place(field.selectionStart), place(field.selectionEnd)];
    field.value = rewrite(field.value);
    field.setSelectionRange(start, end);
    onChange(field.value);
  });
  const onUploadEnd = files?.onUploadEnd;
  useEffect(() => onUploadEnd?.((_address, _file, rewrite) => rewriteInPlace(rewrite)), [onUploadEnd]);

  return (
    <>
      <div className="rich-text-bar">
        <small className="faint">Markdown</small>
        {files && <AttachTool onChoose={attach} />}
        {children}
      </div>
      <textarea
        ref={area}
        className="text-area"
        aria-label={label}
        placeholder={placeholder}
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
        onPaste={(event) => attach(filesIn(event.clipboardData), event)}
        onDrop={(event) => attach([...event.dataTransfer.files], event)}
      />
    </>
  );
}
