import { useParams } from "@tanstack/react-router";
import { NoteView } from "@/features/notes/NoteView";
import { useOpenBoard } from "./board-context";

export function NotePage() {
  const { noteId } = useParams({ from: "/signed-in/boards/$boardId/notes/$noteId" });
  const { board, openCard } = useOpenBoard();
  return <NoteView key={noteId} board={board} noteId={noteId} onOpenCard={openCard} />;
}
