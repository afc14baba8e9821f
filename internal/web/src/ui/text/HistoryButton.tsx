import { History } from "lucide-react";
import { type ReactNode, Suspense, useState } from "react";
import { Button } from "@/ui/controls/Button";
import { NotFetchedDialog, onDemand } from "@/ui/layout/on-demand";

interface RevisionSummary {
  version: number;
  saved_by_name: string;
  saved_at: string;
}

export interface Revision extends RevisionSummary {
  title: string;
  body: string;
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
  /** Absent for someone who may not edit. */
  onRestore?(revision: Revision): Promise<unknown>;
}

const HistoryDialog = onDemand(async () => (await import("./HistoryDialog")).default, NotFetchedDialog);

/** Opens the saved versions of something, once it has more than one. */
export function HistoryButton(props: HistoryProps) {
  const [open, setOpen] = useState(false);
  if (props.revisions.current === 1) return null;
  return (
    <>
      <Button variant="ghost" icon={History} onPress={() => setOpen(true)}>
        Versions
      </Button>
      <Suspense>{open && <HistoryDialog {...props} onClose={() => setOpen(false)} />}</Suspense>
    </>
  );
}
