import { useOldCards } from "@/api/flow";
import { Columns } from "@/features/board/Columns";
import { useOpenBoard } from "./board-context";

/** A board's first page: its columns and cards. */
export function BoardCardsPage() {
  const { view, openCard } = useOpenBoard();
  useOldCards(view.board.id);
  return <Columns view={view} onOpenCard={openCard} />;
}
