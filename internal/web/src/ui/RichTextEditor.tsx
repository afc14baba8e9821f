import { lazy, Suspense } from "react";
import { Skeleton } from "./states";

export interface Mentionable {
  handle: string;
  name: string;
}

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
  mentions?: readonly Mentionable[];
}

const Field = lazy(() => import("./RichTextField"));

/** Edits Markdown as rich text. Set `--editor-height` around it for its least height. */
export function RichTextEditor(props: RichTextProps) {
  return (
    <Suspense fallback={<Skeleton rows={2} />}>
      <Field {...props} />
    </Suspense>
  );
}
