import { Archive } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/ui/controls/Button";
import { formatMoment } from "@/ui/display/format";
import { attempt } from "@/ui/overlays/toasts";
import { ArchivedActions } from "./ArchivedActions";
import "./documents.css";

/** What a note and a canvas have in common. */
export interface Saved {
  id: number;
  title: string;
  saved_at: string;
  saved_by_name: string;
  archived_at: string | null;
}

export const lastSaved = ({ saved_at, saved_by_name }: Saved) =>
  `Saved ${formatMoment(saved_at)}${saved_by_name && ` by ${saved_by_name}`}`;

interface Props {
  noun: string;
  document: Saved;
  /** Absent for someone who may not edit. */
  archiving?: { archive(): Promise<unknown>; restore(): Promise<unknown>; delete?(): Promise<unknown> };
  children: ReactNode;
}

/** The strip above an open note or canvas. */
export function DocumentBar({ noun, document, archiving, children }: Props) {
  return (
    <>
      <div className="document-bar">
        {children}
        {archiving && !document.archived_at && (
          <Button
            variant="ghost"
            icon={Archive}
            aria-label={`Archive ${noun}`}
            onPress={() => attempt(`The ${noun} was not archived`, archiving.archive)}
          >
            <span className="wide-only">Archive {noun}</span>
          </Button>
        )}
      </div>
      {document.archived_at && (
        <div className="banner" role="status">
          This {noun} is archived.
          {archiving && (
            <ArchivedActions
              noun={noun}
              name={document.title}
              contents="with all its versions"
              onRestore={archiving.restore}
              onDelete={archiving.delete}
            />
          )}
        </div>
      )}
    </>
  );
}
