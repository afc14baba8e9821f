import { useDrafts } from "@/api/drafts";
import type { Comment } from "@/api/types";

/** A text with the Idempotency-Key that posts it once, even after a reload. */
export interface KeyedText {
  body: string;
  key: string;
}

export interface CommentDraft extends KeyedText {
  /** What was submitted, if anything. It may have been posted, and then `body` is a change to it. */
  sent?: KeyedText;
  /** The comment that it changes. */
  of?: Pick<Comment, "id" | "card_id" | "created_at">;
}

export const newCommentDraft = (cardId: number) => `card.${cardId}.comment`;

const editPrefix = "comment.";

export const editDraft = ({ id }: Comment) => editPrefix + id;

/** The unsaved changes to a card's comments. */
export const useCommentEdits = (cardId: number) =>
  useDrafts<CommentDraft>(editPrefix).filter(({ draft }) => draft.of?.card_id === cardId);
