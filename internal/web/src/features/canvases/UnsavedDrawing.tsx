import { useNavigate } from "@tanstack/react-router";
import { canEdit } from "@/api/boards";
import { createCanvas } from "@/api/canvases";
import type { Board } from "@/api/types";
import { Button } from "@/ui/controls/Button";
import { confirmThen } from "@/ui/overlays/confirm";
import { attempt } from "@/ui/overlays/toasts";
import { pageOf } from "./CanvasList";
import type { CanvasContent } from "./edit-session";

interface Props {
  board: Board;
  content: CanvasContent;
  /** Present while the drawing can still go into its own canvas. */
  onContinue?(): void;
  onDrop(): void;
}

/** Offers back a drawing that could not be saved. */
export function UnsavedDrawing({ board, content: { title, scene }, onContinue, onDrop }: Props) {
  const navigate = useNavigate();

  async function saveCopy() {
    const copy = await createCanvas(board.id, { title: `${[...title].slice(0, 190).join("")} (copy)`, scene });
    onDrop();
    await navigate(pageOf(copy));
  }

  const discard = () =>
    confirmThen({
      title: "Discard your drawing?",
      consequence: "The changes that were not saved will be lost.",
      label: "Discard drawing",
      action: async () => onDrop(),
    });

  return (
    <div className="banner unsaved-drawing" role="alert">
      Your last changes were not saved. They are kept in this browser.
      <div className="actions">
        <Button onPress={discard}>Discard</Button>
        {canEdit(board) && <Button onPress={() => attempt("The copy was not saved", saveCopy)}>Save as a copy</Button>}
        {onContinue && (
          <Button variant="primary" onPress={onContinue}>
            Continue editing
          </Button>
        )}
      </div>
    </div>
  );
}
