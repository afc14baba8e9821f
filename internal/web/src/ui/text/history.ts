import type { ReactNode } from "react";

interface RevisionSummary {
  version: number;
  saved_by_name: string;
  saved_at: string;
  /** It was never the current text. */
  set_aside: boolean;
}

export interface Revision extends RevisionSummary {
  title: string;
  body: string;
}

export interface RestoreAction {
  label: string;
  /** It would replace something unsaved, so it asks first. */
  replacesDraft?: boolean;
  run(): Promise<unknown>;
}

export interface HistoryProps {
  revisions: {
    key: readonly unknown[];
    current: number;
    list(cursor?: string): Promise<{ revisions: RevisionSummary[]; next_cursor: string | null }>;
    read(version: number): Promise<Revision>;
  };
  /** Draws a revision that is not text. Text is shown as its differences from the one before. */
  draw?(revision: Revision): ReactNode;
  /** The ways to restore an earlier revision. Absent for someone who may not edit. */
  restoreActions?(revision: Revision): RestoreAction[];
}
