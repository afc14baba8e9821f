import { NoteList } from "@/features/notes/NoteList";
import { useOpenBoard } from "./board-context";

export function NotesPage() {
  return <NoteList board={useOpenBoard().board} />;
}
