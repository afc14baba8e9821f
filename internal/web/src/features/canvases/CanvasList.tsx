import { useQuery } from "@tanstack/react-query";
import { Link, useNavigate } from "@tanstack/react-router";
import { Shapes } from "lucide-react";
import { canEdit, canManage } from "@/api/boards";
import { canvasListQuery, createCanvas, deleteCanvas, restoreCanvas } from "@/api/canvases";
import type { Board, CanvasSummary } from "@/api/types";
import { DocumentList } from "@/ui/documents/DocumentList";

const words = {
  noun: "canvas",
  plural: "Canvases",
  purpose: "Sketch with sticky notes, shapes, arrows and live cards. One person draws while the others watch.",
};

export const pageOf = ({ id, board_id }: CanvasSummary) =>
  ({ to: "/boards/$boardId/canvases/$canvasId", params: { boardId: board_id, canvasId: id } }) as const;

export function CanvasList({ board }: { board: Board }) {
  const navigate = useNavigate();
  const create = async (title: string) => navigate(pageOf(await createCanvas(board.id, { title })));
  return (
    <DocumentList
      query={useQuery(canvasListQuery(board.id))}
      icon={Shapes}
      words={words}
      link={(canvas) => (
        <Link {...pageOf(canvas)} className="row-link">
          {canvas.title}
        </Link>
      )}
      onCreate={canEdit(board) ? create : undefined}
      onRestore={canEdit(board) ? restoreCanvas : undefined}
      onDelete={canManage(board) ? deleteCanvas : undefined}
    />
  );
}
