import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { ArrowLeft, SearchX } from "lucide-react";
import { canEdit, canManage } from "@/api/boards";
import { useReadWhileOpen } from "@/api/inbox";
import { archiveNote, deleteNote, noteQuery, restoreNote } from "@/api/notes";
import { hasStatus } from "@/api/problem";
import { revisionsOf } from "@/api/revisions";
import { useUser } from "@/api/session";
import { useMentionable } from "@/api/teams";
import { noteText } from "@/api/text/subject";
import { useText } from "@/api/text/use-text";
import { useTicks } from "@/api/text/use-ticks";
import type { Board, Note } from "@/api/types";
import { DocumentBar, lastSaved } from "@/ui/documents/DocumentBar";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { BodyField } from "@/ui/text/BodyField";
import { HistoryButton } from "@/ui/text/HistoryButton";
import { textRestoreActions } from "@/ui/text/restore-actions";
import { TitleField } from "@/ui/text/TitleField";
import { UnsavedText } from "@/ui/text/UnsavedText";
import { LinkedCards } from "./LinkedCards";
import { NoteFileArea, NoteFiles } from "./NoteFiles";
import { useUnsavedNoteText } from "./use-unsaved-text";
import "./notes.css";

interface Props {
  board: Board;
  onOpenCard(id: number): void;
}

const words = {
  label: "Note",
  add: "Start writing",
  edit: "Edit note",
  none: "Nothing is written here yet.",
  placeholder: "Write something…",
};

export function NoteView({ noteId, ...props }: Props & { noteId: number }) {
  const query = useQuery(noteQuery(props.board.id, noteId));
  if (hasStatus(query.error, 404) || (query.data && query.data.board_id !== props.board.id))
    return <Missing noteId={noteId} />;
  return <Loaded query={query}>{(note) => <OpenNote {...props} note={note} />}</Loaded>;
}

function OpenNote({ board, note, onOpenCard }: Props & { note: Note }) {
  const navigate = useNavigate();
  const list = { to: "/boards/$boardId/notes", params: { boardId: board.id } } as const;
  const editable = canEdit(board) && !note.archived_at;
  useReadWhileOpen("note", note.id);
  const text = noteText(note);
  const title = useText(text, "title");
  const body = useText(text, "body");
  const justCreated = useUser().name === note.saved_by_name && note.version === 1 && note.body === "";
  const archiving = {
    archive: () => archiveNote(note),
    restore: () => restoreNote(note),
    delete: canManage(board) ? () => deleteNote(note).then(() => navigate(list)) : undefined,
  };

  return (
    <NoteFileArea note={note} editable={editable}>
      <DocumentBar noun="note" document={note} archiving={canEdit(board) ? archiving : undefined}>
        <Link {...list} activeOptions={{ exact: true }} className="button">
          <ArrowLeft /> All notes
        </Link>
        <span className="document-status truncate">{lastSaved(note)}</span>
        <HistoryButton
          revisions={revisionsOf(text)}
          restoreActions={editable ? textRestoreActions({ title, body }) : undefined}
        />
      </DocumentBar>
      <article className="page-body note">
        <TitleField title={title} of="the note" editable={editable} level={2} />
        <BodyField
          body={body}
          tasks={useTicks(text)}
          mentions={useMentionable(board)}
          words={{ ...words, whose: `“${note.title}”` }}
          editable={editable}
          startEditing={justCreated}
        />
        <NoteFiles editable={editable} />
        <LinkedCards note={note} editable={editable} onOpenCard={onOpenCard} />
      </article>
    </NoteFileArea>
  );
}

function Missing({ noteId }: { noteId: number }) {
  const unsaved = useUnsavedNoteText(noteId);
  return (
    <div className="page-body note">
      <EmptyState icon={SearchX} title="This note is not available">
        It was deleted, or belongs to another board. {unsaved && "What you had not saved is below, to copy."}
      </EmptyState>
      {unsaved && <UnsavedText text={unsaved} />}
    </div>
  );
}
