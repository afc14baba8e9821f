import { useDraft } from "@/api/drafts";

export const useUnsavedNoteText = (noteId: number) => useDraft<{ text: string }>(`note.${noteId}.body`)[0]?.text;
