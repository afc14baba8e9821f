import type { Mentionable } from "@/api/teams";
import type { Comment } from "@/api/types";
import { Notice } from "@/ui/display/Notice";
import { CommentForm } from "./CommentForm";
import { useCommentEdits } from "./comment-drafts";
import { createComment } from "./comment-requests";
import { useCommentEditing } from "./use-comment-editing";

interface Props {
  cardId: number;
  members: Mentionable[];
}

/** Changes that were being typed to comments that have been deleted. `loaded` is the thread from its latest comment. */
export function DeletedComments({ loaded, hasEarlier, ...props }: Props & { loaded: Comment[]; hasEarlier: boolean }) {
  const loadedSince = hasEarlier ? Date.parse(loaded.at(-1)?.created_at ?? "") : 0;
  return useCommentEdits(props.cardId)
    .filter(
      ({ draft: { of } }) => of && Date.parse(of.created_at) > loadedSince && !loaded.some(({ id }) => id === of.id),
    )
    .map(({ name }) => <DeletedComment key={name} draftName={name} {...props} />);
}

function DeletedComment({ draftName, cardId, members }: Props & { draftName: string }) {
  const writing = useCommentEditing(draftName, (draft) => createComment(cardId, draft));
  return (
    <div className="text-part">
      <Notice tone="warning">This comment was deleted while you were editing it. Your text is kept here.</Notice>
      <CommentForm
        writing={writing}
        label="Deleted comment"
        submitLabel="Post as a new comment"
        members={members}
        replacesField
      />
    </div>
  );
}
