import { CanvasList } from "@/features/canvases/CanvasList";
import { useOpenBoard } from "./board-context";

export function CanvasesPage() {
  return <CanvasList board={useOpenBoard().board} />;
}
