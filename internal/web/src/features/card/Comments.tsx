import { useInfiniteQuery } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import type { Board, Comment } from "@/api/types";
import { IconButton } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { Moment } from "@/ui/display/Moment";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { Markdown } from "@/ui/markdown/Markdown";
import { confirmThen } from "@/ui/overlays/confirm";
import { CommentForm } from "./CommentForm";
import { commentsQuery, createComment, deleteComment, editComment } from "./comment-requests";
import type { FieldProps } from "./use-field";
import { useWriting } from "./use-writing";

export function Comments({ board, card, editable }: FieldProps) {
  const writing = useWriting(`card.${card.id}.comment`, "", (draft) => createComment(card.id, draft));
  return (
    <>
      {writing.isOpen ? (
        <CommentForm writing={writing} label="New comment" submitLabel="Comment" members={board.members} />
      ) : (
        editable && (
          <button ref={writing.opener} type="button" className="input comment-opener" onClick={writing.open}>
            Write a comment…
          </button>
        )
      )}
      {card.comment_count > 0 ? (
        <Thread board={board} card={card} editable={editable} />
      ) : (
        !editable && <p className="faint">No comments.</p>
      )}
    </>
  );
}

function Thread({ board, card, editable }: FieldProps) {
  const query = useInfiniteQuery(commentsQuery(card.id));
  return (
    <Loaded query={query}>
      {({ pages }) => (
        <>
          {pages
            .flatMap((page) => page.comments)
            .map((comment) => (
              <CommentView key={comment.id} board={board} comment={comment} editable={editable} />
            ))}
          <ShowMore pages={query}>Show earlier comments</ShowMore>
        </>
      )}
    </Loaded>
  );
}

function CommentView({ board, comment, editable }: { board: Board; comment: Comment; editable: boolean }) {
  const isMine = useUser().id === comment.author_id;
  const writing = useWriting(`comment.${comment.id}`, comment.body, ({ body }) => editComment(comment, body));
  const author = comment.author_name || "Someone";
  const askToDelete = () =>
    confirmThen({
      title: "Delete this comment?",
      consequence: "It will be deleted for everyone. This cannot be undone.",
      label: "Delete comment",
      action: () => deleteComment(comment),
    });

  return (
    <article className="comment" aria-label={`Comment by ${author}`}>
      <Avatar id={comment.author_id ?? 0} name={author} />
      <div className="comment-byline">
        <b className="truncate">{author}</b>
        <small>
          <Moment at={comment.created_at} />
          {comment.edited_at && " · edited"}
        </small>
        {editable && isMine && !writing.isOpen && (
          <IconButton ref={writing.opener} icon={Pencil} label="Edit comment" onPress={writing.open} />
        )}
        {editable && (isMine || canManage(board)) && (
          <IconButton icon={Trash2} label="Delete comment" onPress={askToDelete} />
        )}
      </div>
      {writing.isOpen ? (
        <CommentForm writing={writing} label="Comment" submitLabel="Save comment" members={board.members} />
      ) : (
        <Markdown mentions={board.members}>{comment.body}</Markdown>
      )}
    </article>
  );
}
