import { useParams } from "@tanstack/react-router";
import { CanvasView } from "@/features/canvases/CanvasView";
import { useOpenBoard } from "./board-context";

export function CanvasPage() {
  const { canvasId } = useParams({ from: "/signed-in/boards/$boardId/canvases/$canvasId" });
  const { board, openCard } = useOpenBoard();
  return <CanvasView key={canvasId} board={board} canvasId={canvasId} onOpenCard={openCard} />;
}
