import { useDraft } from "@/api/drafts";
import { type CommentDraft, newCommentDraft, useCommentEdits } from "./comments/comment-drafts";

/** All that was typed for a card and not saved, as one text. */
export function useUnsavedCardText(cardId: number): string {
  const [title] = useDraft<{ text: string }>(`card.${cardId}.title`);
  const [description] = useDraft<{ text: string }>(`card.${cardId}.body`);
  const [comment] = useDraft<CommentDraft>(newCommentDraft(cardId));
  const edits = useCommentEdits(cardId).map(({ draft }) => draft.body);
  return [title?.text, description?.text, comment?.body, ...edits].filter(Boolean).join("\n\n");
}
