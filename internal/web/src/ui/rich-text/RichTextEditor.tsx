import { type KeyboardEvent, Suspense } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { onDemand } from "@/ui/layout/on-demand";
import { Skeleton } from "@/ui/layout/states";
import type { People } from "@/ui/markdown/mention-marks";
import { SourceField } from "@/ui/text/SourceField";
import "@/ui/markdown/markdown.css";
import "./rich-text.css";

export interface RichTextProps {
  label: string;
  placeholder?: string;
  /** Markdown. A value other than the last one reported replaces the text. */
  value: string;
  /** Called only for a real edit. */
  onChange(value: string): void;
  /** Ctrl or Command with Enter. */
  onSubmit?(): void;
  autoFocus?: boolean;
  /** Offered after an @, and stored as plain @handle. */
  mentions?: People;
}

const Field = onDemand(async () => (await import("./RichTextField")).default, SourceField);

/** Edits Markdown as rich text. Set `--editor-height` around it for its least height. */
export function RichTextEditor(props: RichTextProps) {
  function submitOnEnter(event: KeyboardEvent) {
    if (!props.onSubmit || !pressed(event, "Enter") || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    event.stopPropagation();
    props.onSubmit();
  }

  return (
    <Suspense fallback={<Skeleton rows={2} />}>
      <div className="rich-text" onKeyDownCapture={submitOnEnter}>
        <Field {...props} />
      </div>
    </Suspense>
  );
}
