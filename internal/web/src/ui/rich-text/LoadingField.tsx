import { useState } from "react";
import { focusAtEnd } from "@/ui/keyboard/keys";
import type { RichTextProps } from "./props";

/**
 * Takes the keys while the editor's code loads, and adds them to the end of the text. Without it they would be lost,
 * or press whichever button got the focus.
 */
export function LoadingField({ value, onChange }: RichTextProps) {
  const [before] = useState(value);
  return (
    <textarea
      ref={focusAtEnd}
      className="text-area"
      aria-label="Loading the editor"
      placeholder="Loading the editor…"
      onChange={({ target }) => onChange(target.value ? ending(before) + asMarkdown(target.value) : before)}
    />
  );
}

/** As in the editor, typing goes on in a last line of prose, and starts a paragraph after a list, a table or code. */
function ending(markdown: string): string {
  const text = markdown.trimEnd();
  const lastLine = text.slice(text.lastIndexOf("\n") + 1);
  return text === "" || /^\p{L}[^|]*$/u.test(lastLine) ? text : `${text}\n\n`;
}

/** Each line is a paragraph. A last space is spelled out, since the next word will be typed in the editor. */
const asMarkdown = (typed: string) =>
  typed
    .replace(/[\\*_`[\]<&~|]/g, "\\$&")
    .replaceAll("\n", "\n\n")
    .replace(/ $/, "&#32;");
