import { useMutation } from "@tanstack/react-query";
import { Star } from "lucide-react";
import { setStarred } from "@/api/board-list";
import type { BoardSummary } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { attempt } from "@/ui/overlays/toasts";
import "./boards.css";

export function StarButton({ board, label = "Star" }: { board: BoardSummary; label?: string }) {
  // The scope sends a board's presses in order.
  const star = useMutation({
    mutationFn: (starred: boolean) => setStarred(board.id, starred),
    scope: { id: `star-${board.id}` },
  });
  const starred = star.isPending ? star.variables : board.starred;
  return (
    <IconButton
      className="star"
      icon={Star}
      label={label}
      aria-pressed={starred}
      onPress={() => attempt("The star was not changed", () => star.mutateAsync(!starred))}
    />
  );
}
