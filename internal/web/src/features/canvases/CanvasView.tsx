import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { ArrowLeft, Pencil, SearchX } from "lucide-react";
import { useState } from "react";
import { useStore } from "zustand";
import { canEdit, canManage } from "@/api/boards";
import { archiveCanvas, canvasQuery, deleteCanvas, restoreCanvas } from "@/api/canvases";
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
import { HistoryButton, type Revision } from "@/ui/text/HistoryButton";
import { Leftover } from "./Leftover";
import { Stage } from "./Stage";
import type { Sitting } from "./sitting";
import { useSitting, useSketch } from "./use-sitting";

interface Props {
  board: Board;
  onOpenCard(id: number): void;
}

export function CanvasView({ canvasId, ...props }: Props & { canvasId: number }) {
  const query = useQuery(canvasQuery(props.board.id, canvasId));
  if (hasStatus(query.error, 404) || (query.data && query.data.board_id !== props.board.id))
    return <Missing boardId={props.board.id} canvasId={canvasId} />;
  return <Loaded query={query}>{(canvas) => <OpenCanvas {...props} canvas={canvas} />}</Loaded>;
}

function OpenCanvas({ board, canvas, onOpenCard }: Props & { canvas: Canvas }) {
  const navigate = useNavigate();
  const { sitting, holder, leftover, dropLeftover, start } = useSitting(canvas);
  const list = { to: "/boards/$boardId/canvases", params: { boardId: board.id } } as const;
  const editable = canEdit(board) && !canvas.archived_at;
  const edit = () => attempt("The canvas cannot be edited now", start);
  const archiving = {
    async archive() {
      await sitting?.finish();
      await archiveCanvas(canvas);
    },
    restore: () => restoreCanvas(canvas),
    delete: canManage(board) ? () => deleteCanvas(canvas).then(() => navigate(list)) : undefined,
  };

  async function restore(revision: Revision) {
    const turn = sitting ?? (await start());
    turn.replace({ title: revision.title, scene: sceneIn(revision) });
    await (sitting ? turn.sync() : turn.finish());
  }

  return (
    <>
      <DocumentBar noun="canvas" document={canvas} archiving={canEdit(board) ? archiving : undefined}>
        <Link {...list} activeOptions={{ exact: true }} className="button icon-button" aria-label="All canvases">
          <ArrowLeft />
        </Link>
        {sitting ? <Progress sitting={sitting} /> : <Standing canvas={canvas} holder={holder} />}
        <HistoryButton
          revisions={revisionsOf({ kind: "canvas", ...canvas })}
          draw={(revision) => <Stage scene={sceneIn(revision)} />}
          onRestore={editable && !leftover ? restore : undefined}
        />
        {editable && !leftover && (
          <Button
            variant="primary"
            icon={sitting ? undefined : Pencil}
            isDisabled={Boolean(holder)}
            onPress={sitting ? () => sitting.finish() : edit}
          >
            {sitting ? "Done" : "Edit"}
          </Button>
        )}
      </DocumentBar>
      {leftover && (
        <Leftover
          boardId={board.id}
          sketch={leftover}
          onContinue={editable && !holder && leftover.version === canvas.version ? edit : undefined}
          onDrop={dropLeftover}
        />
      )}
      <Stage scene={canvas.scene} sitting={sitting} onOpenCard={onOpenCard} />
    </>
  );
}

const sceneIn = ({ body }: Revision): Scene => JSON.parse(body);

function Standing({ canvas, holder }: { canvas: Canvas; holder?: Person }) {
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

function Progress({ sitting }: { sitting: Sitting }) {
  const { title, isUnsaved, trouble } = useStore(sitting.state);
  const [renaming, setRenaming] = useState(false);
  const rename = async (typed: string) => {
    if ([...typed].length > 200) throw new Error("A title can have up to 200 characters.");
    sitting.rename(typed);
  };
  return (
    <>
      <h2 className="canvas-title truncate">
        {renaming ? (
          <NameInput label="Title" name={title} onSave={rename} onClose={() => setRenaming(false)} />
        ) : (
          <button type="button" title="Rename" onClick={() => setRenaming(true)}>
            {title}
          </button>
        )}
      </h2>
      <span className="document-status canvas-status" role="status" aria-label="Canvas" data-trouble={trouble && ""}>
        {trouble ? `${isUnsaved ? "Not saved. " : ""}${trouble}` : isUnsaved ? "Saving…" : "Saved"}
      </span>
    </>
  );
}

function Missing({ boardId, canvasId }: { boardId: number; canvasId: number }) {
  const [sketch, setSketch] = useSketch(canvasId);
  return (
    <>
      {sketch && <Leftover boardId={boardId} sketch={sketch} onDrop={() => setSketch(() => null)} />}
      <EmptyState icon={SearchX} title="This canvas is not available">
        It was deleted, or belongs to another board.
      </EmptyState>
    </>
  );
}
