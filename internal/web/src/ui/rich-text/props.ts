import type { People } from "@/ui/markdown/mention-marks";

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
  /** Files that are put in it belong to the comment, and are seen by others once that is posted. */
  isComment?: boolean;
}
