import type { ReactNode } from "react";
import { focusAtEnd } from "@/ui/keyboard/keys";
import type { RichTextProps } from "@/ui/rich-text/props";

/** Edits Markdown as it is stored. `children` are more tools for its bar. */
export function SourceField(props: RichTextProps & { children?: ReactNode }) {
  const { label, placeholder, value, onChange, autoFocus, children } = props;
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
