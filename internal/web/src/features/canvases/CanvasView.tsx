import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { ArrowLeft, Pencil, SearchX } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { canEdit, canManage } from "@/api/boards";
import { archiveCanvas, canvasQuery, deleteCanvas, restoreCanvas } from "@/api/canvases";
import { useDraft } from "@/api/drafts";
import { hasStatus } from "@/api/problem";
import { revisionsOf } from "@/api/revisions";
import { useUser } from "@/api/session";
import type { Board, Canvas, Person, Scene } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { NameInput } from "@/ui/controls/NameInput";
import { Avatar } from "@/ui/display/Avatar";
import { DocumentBar, lastSaved } from "@/ui/documents/DocumentBar";
import { EmptyState, Loaded } from "@/ui/layout/states";
import { attempt } from "@/ui/overlays/toasts";
import { HistoryButton } from "@/ui/text/HistoryButton";
import type { Revision } from "@/ui/text/history";
import type { EditSession } from "./edit-session";
import { Stage } from "./Stage";
import { UnsavedDrawing } from "./UnsavedDrawing";
import { useCanvasDraft, useEditSession } from "./use-edit-session";

interface Props {
  board: Board;
  onOpenCard(id: number): void;
}

export function CanvasView({ canvasId, ...props }: Props & { canvasId: number }) {
  const query = useQuery(canvasQuery(props.board.id, canvasId));
  if (hasStatus(query.error, 404) || (query.data && query.data.board_id !== props.board.id))
    return <Missing board={props.board} canvasId={canvasId} />;
  return <Loaded query={query}>{(canvas) => <OpenCanvas {...props} canvas={canvas} />}</Loaded>;
}

function OpenCanvas({ board, canvas, onOpenCard }: Props & { canvas: Canvas }) {
  const navigate = useNavigate();
  const { editSession, holder, unsaved, discardUnsaved, start, isStarting } = useEditSession(canvas);
  const list = { to: "/boards/$boardId/canvases", params: { boardId: board.id } } as const;
  const editable = canEdit(board) && !canvas.archived_at;
  const canContinue = unsaved !== null && unsaved.version === canvas.version;
  const edit = () => attempt("The canvas cannot be edited now", start);
  const archiving = {
    async archive() {
      await editSession?.finish();
      await archiveCanvas(canvas);
    },
    restore: () => restoreCanvas(canvas),
    delete: canManage(board) ? () => deleteCanvas(canvas).then(() => navigate(list)) : undefined,
  };

  async function restore(revision: Revision) {
    const session = editSession ?? (await start());
    session.replace({ title: revision.title, scene: sceneIn(revision) });
    await (editSession ? session.sync() : session.finish());
  }

  return (
    <>
      <DocumentBar noun="canvas" document={canvas} archiving={canEdit(board) ? archiving : undefined}>
        <Link {...list} activeOptions={{ exact: true }} className="button icon-button" aria-label="All canvases">
          <ArrowLeft />
        </Link>
        {editSession ? (
          <EditingStatus canvasId={canvas.id} editSession={editSession} />
        ) : (
          <ViewingStatus canvas={canvas} holder={holder} />
        )}
        <HistoryButton
          revisions={revisionsOf({ kind: "canvas", ...canvas })}
          draw={(revision) => <Stage scene={sceneIn(revision)} />}
          restoreActions={
            editable && !unsaved
              ? (revision) => [{ label: "Restore this version", run: () => restore(revision) }]
              : undefined
          }
        />
        {editable && !unsaved && (
          <Button
            variant="primary"
            icon={editSession ? undefined : Pencil}
            isDisabled={Boolean(holder)}
            busy={isStarting}
            // The second click of a double click would undo the first.
            onClick={({ detail }) => detail > 1 || (editSession ? editSession.done() : edit())}
          >
            {editSession ? "Done" : "Edit"}
          </Button>
        )}
      </DocumentBar>
      {unsaved && (
        <UnsavedDrawing
          board={board}
          content={unsaved}
          onContinue={editable && !holder && canContinue ? edit : undefined}
          onDrop={discardUnsaved}
        />
      )}
      <Stage scene={canContinue ? unsaved.scene : canvas.scene} editSession={editSession} onOpenCard={onOpenCard} />
    </>
  );
}

const sceneIn = ({ body }: Revision): Scene => JSON.parse(body);

function ViewingStatus({ canvas, holder }: { canvas: Canvas; holder?: Person }) {
  const me = useUser();
  return (
    <>
      <h2 className="canvas-title truncate">{canvas.title}</h2>
      <span className="document-status canvas-status" role="status" aria-label="Canvas">
        {holder && <Avatar id={holder.id} name={holder.name} />}
        <span className="truncate">
          {holder
            ? holder.id === me.id
              ? "You are editing in another tab"
              : `${holder.name} is editing`
            : lastSaved(canvas)}
        </span>
      </span>
    </>
  );
}

function EditingStatus({ canvasId, editSession }: { canvasId: number; editSession: EditSession }) {
  const { title, isUnsaved, error } = useStore(editSession.state);
  const [renaming, setRenaming] = useState(false);
  const draft = useDraft<string>(`canvas.${canvasId}.title`);
  const rename = async (typed: string) => {
    if ([...typed].length > 200) throw new Error("A title can have up to 200 characters.");
    editSession.rename(typed);
  };
  return (
    <>
      <h2 className="canvas-title truncate">
        {renaming ? (
          <NameInput label="Title" name={title} draft={draft} onSave={rename} onClose={() => setRenaming(false)} />
        ) : (
          <button type="button" title="Rename" onClick={() => setRenaming(true)}>
            {title}
          </button>
        )}
      </h2>
      <span className="document-status canvas-status" role="status" aria-label="Canvas" data-error={error && ""}>
        {error ? error : isUnsaved ? "Saving…" : "Saved"}
      </span>
    </>
  );
}

function Missing({ board, canvasId }: { board: Board; canvasId: number }) {
  const [draft, setDraft] = useCanvasDraft(canvasId);
  return (
    <>
      {draft && <UnsavedDrawing board={board} content={draft} onDrop={() => setDraft(() => null)} />}
      <EmptyState icon={SearchX} title="This canvas is not available">
        It was deleted, or belongs to another board.
      </EmptyState>
    </>
  );
}
