import { type KeyboardEvent, Suspense } from "react";
import { pressed } from "@/ui/keyboard/keys";
import { onDemand } from "@/ui/layout/on-demand";
import { Skeleton } from "@/ui/layout/states";
import { SourceField } from "@/ui/text/SourceField";
import { LoadingField } from "./LoadingField";
import type { RichTextProps } from "./props";
import "@/ui/markdown/markdown.css";
import "./rich-text.css";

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
    <div className="rich-text" onKeyDownCapture={submitOnEnter}>
      <Suspense fallback={props.autoFocus ? <LoadingField {...props} /> : <Skeleton rows={2} />}>
        <Field {...props} />
      </Suspense>
    </div>
  );
}
