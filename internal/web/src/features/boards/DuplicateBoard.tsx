import { useNavigate } from "@tanstack/react-router";
import type { Board } from "@/api/types";
import { DuplicateDialog } from "@/ui/overlays/DuplicateDialog";
import { copyBoard } from "./copies";

export function DuplicateBoard({ board, onClose }: { board: Board; onClose(): void }) {
  const navigate = useNavigate();

  async function duplicate(name: string, with_cards: boolean) {
    const copy = await copyBoard({ board_id: board.id, name, with_cards });
    await navigate({ to: "/boards/$boardId", params: { boardId: copy.id } });
  }

  return (
    <DuplicateDialog
      noun="board"
      name={board.name}
      hint="You are the copy’s only member. It has no history, and its rules and recurring cards are paused."
      contents="cards"
      onDuplicate={duplicate}
      onClose={onClose}
    />
  );
}
