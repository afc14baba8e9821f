import { Panel, ReactFlowProvider } from "@xyflow/react";
import { useMemo, useRef } from "react";
import type { Scene } from "@/api/types";
import { drawingOf } from "./drawing";
import type { EditSession } from "./edit-session";
import { SurfaceContext } from "./flow";
import { Surface } from "./Surface";
import { Tools } from "./Tools";
import { useEditing } from "./use-editing";

interface Props {
  scene: Scene;
  /** While there is one, its drawing is shown and edited in the scene's place. */
  editSession?: EditSession;
  onOpenCard?(id: number): void;
}

/** Watching and editing share one surface, so the view stays where it is between the two. */
export function Stage(props: Props) {
  return (
    <ReactFlowProvider>
      <Contents {...props} />
    </ReactFlowProvider>
  );
}

function Contents({ scene, editSession, onOpenCard }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const saved = useMemo(() => drawingOf(scene), [scene]);
  const editing = useEditing(editSession, frame);
  const drawing = editing?.drawing ?? saved;
  const figures = editing?.figures;
  const context = useMemo(() => ({ openCard: onOpenCard, editing: figures }), [onOpenCard, figures]);

  return (
    <div ref={frame} className="stage">
      <SurfaceContext value={context}>
        <Surface drawing={drawing} selection={editing?.selection} {...editing?.handlers}>
          {editing && (
            <Panel position="top-center" className="stage-tools">
              <Tools editing={editing} />
            </Panel>
          )}
        </Surface>
      </SurfaceContext>
      {drawing.nodes.length === 0 && (
        <p className="stage-empty">
          {editing
            ? "Add something from the toolbar, or double-click for a sticky note."
            : "Nothing is drawn here yet."}
        </p>
      )}
    </div>
  );
}
