import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { FileText } from "lucide-react";
import { canEdit, canManage } from "@/api/boards";
import { createNote, deleteNote, noteListQuery, restoreNote } from "@/api/notes";
import type { Board } from "@/api/types";
import { DocumentList } from "@/ui/documents/DocumentList";
import { withTypeAhead } from "@/ui/keyboard/type-ahead";

const words = {
  noun: "note",
  plural: "Notes",
  purpose: "Keep plans, minutes and checklists beside the cards. Several people can edit one at once.",
};

export function NoteList({ board }: { board: Board }) {
  const navigate = useNavigate();
  const pageOf = ({ id }: { id: number }) =>
    ({ to: "/boards/$boardId/notes/$noteId", params: { boardId: board.id, noteId: id } }) as const;
  const create = (title: string) => withTypeAhead(createNote(board.id, title).then((note) => navigate(pageOf(note))));

  return (
    <DocumentList
      query={useQuery(noteListQuery(board.id))}
      icon={FileText}
      words={words}
      link={(note) => (
        <Link {...pageOf(note)} className="row-link">
          {note.title}
        </Link>
      )}
      onCreate={canEdit(board) ? create : undefined}
      onRestore={canEdit(board) ? restoreNote : undefined}
      onDelete={canManage(board) ? deleteNote : undefined}
    />
  );
}
