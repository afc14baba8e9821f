import type { ReactNode } from "react";
import { useFiles } from "@/api/files/use-files";
import type { Note } from "@/api/types";
import { FileArea } from "@/ui/files/FileArea";
import { FileSection } from "@/ui/files/FileSection";

export function NoteFileArea({ note, editable, children }: { note: Note; editable: boolean; children: ReactNode }) {
  const files = useFiles({ kind: "note", id: note.id, boardId: note.board_id, name: `“${note.title}”` });
  return (
    <FileArea files={files} editable={editable}>
      {children}
    </FileArea>
  );
}

export const NoteFiles = ({ editable }: { editable: boolean }) => (
  <FileSection editable={editable} rightsTo={() => ({ change: editable, cover: false })} />
);
