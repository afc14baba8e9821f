import { useInfiniteQuery } from "@tanstack/react-query";
import { Pencil, Trash2 } from "lucide-react";
import { use, useEffect } from "react";
import { canManage } from "@/api/boards";
import { useUser } from "@/api/session";
import { useMentionable } from "@/api/teams";
import type { Board, Comment } from "@/api/types";
import type { FieldProps } from "@/features/card/use-field";
import { IconButton } from "@/ui/controls/Button";
import { Avatar } from "@/ui/display/Avatar";
import { Moment } from "@/ui/display/Moment";
import { FilesContext } from "@/ui/files/files";
import { ShowMore } from "@/ui/layout/ShowMore";
import { Loaded } from "@/ui/layout/states";
import { soughtProps, useSought } from "@/ui/layout/use-sought";
import { Markdown } from "@/ui/markdown/Markdown";
import { confirmThen } from "@/ui/overlays/confirm";
import { CommentForm } from "./CommentForm";
import { editDraft, newCommentDraft } from "./comment-drafts";
import { commentsQuery, createComment, deleteComment, editComment } from "./comment-requests";
import { DeletedComments } from "./DeletedComments";
import { ReactionPicker, Reactions } from "./Reactions";
import { useCommentEditing } from "./use-comment-editing";

export function Comments({ board, card, editable }: FieldProps) {
  const writing = useCommentEditing(newCommentDraft(card.id), (draft) => createComment(card.id, draft));
  const mentionable = useMentionable(board);
  const hasComments = card.comment_count > 0;
  const thread = useInfiniteQuery({ ...commentsQuery(card.id), enabled: hasComments });
  const loaded = hasComments ? thread.data?.pages.flatMap((page) => page.comments) : [];

  const soughtId = useSought("comment");
  const isEarlier = soughtId !== undefined && !loaded?.some(({ id }) => id === soughtId);
  const { hasNextPage, isFetching, isError, fetchNextPage } = thread;
  useEffect(() => {
    if (isEarlier && hasNextPage && !isFetching && !isError) void fetchNextPage();
  });

  return (
    <>
      {writing.isOpen ? (
        <CommentForm writing={writing} label="New comment" submitLabel="Comment" members={mentionable} />
      ) : (
        editable && (
          <button ref={writing.opener} type="button" className="input comment-opener" onClick={writing.open}>
            Write a comment…
          </button>
        )
      )}
      {loaded && (
        <DeletedComments
          cardId={card.id}
          members={mentionable}
          loaded={loaded}
          hasEarlier={hasComments && thread.hasNextPage}
        />
      )}
      {hasComments ? (
        <Loaded query={thread}>
          {() => (
            <>
              {loaded?.map((comment) => (
                <CommentView
                  key={comment.id}
                  board={board}
                  comment={comment}
                  editable={editable}
                  sought={comment.id === soughtId}
                />
              ))}
              <ShowMore pages={thread}>Show earlier comments</ShowMore>
            </>
          )}
        </Loaded>
      ) : (
        !editable && <p className="faint">No comments.</p>
      )}
    </>
  );
}

interface CommentProps {
  board: Board;
  comment: Comment;
  editable: boolean;
  sought: boolean;
}

/** The @names in such a comment are the provider's people, and not members. */
const isFromRepository = ({ author_id, author_name }: Comment) =>
  author_id === null && / \((GitHub|Gitea|Forgejo)\)$/.test(author_name);

function CommentView({ board, comment, editable, sought }: CommentProps) {
  const isMine = useUser().id === comment.author_id;
  const writing = useCommentEditing(editDraft(comment), ({ body }) => editComment(comment, body), comment);
  const mentionable = useMentionable(board);
  const author = comment.author_name || "Someone";
  const hasFiles = use(FilesContext)?.list?.some((file) => file.comment_id === comment.id);
  const askToDelete = () =>
    confirmThen({
      title: "Delete this comment?",
      consequence: `It will be deleted for everyone${hasFiles ? ", with its files" : ""}. This cannot be undone.`,
      label: "Delete comment",
      action: () => deleteComment(comment),
    });

  return (
    <article className="comment" aria-label={`Comment by ${author}`} {...(sought && soughtProps)}>
      <Avatar id={comment.author_id ?? 0} name={author} />
      <div className="comment-byline">
        <b className="truncate">{author}</b>
        <small>
          <Moment at={comment.created_at} />
          {comment.edited_at && " · edited"}
        </small>
        <ReactionPicker comment={comment} editable={editable} />
        {editable && isMine && !writing.isOpen && (
          <IconButton ref={writing.opener} icon={Pencil} label="Edit comment" onPress={writing.open} />
        )}
        {editable && (isMine || canManage(board)) && (
          <IconButton icon={Trash2} label="Delete comment" onPress={askToDelete} />
        )}
      </div>
      {writing.isOpen ? (
        <CommentForm writing={writing} label="Comment" submitLabel="Save comment" members={mentionable} />
      ) : (
        <Markdown mentions={isFromRepository(comment) ? undefined : mentionable}>{comment.body}</Markdown>
      )}
      <Reactions comment={comment} editable={editable} />
    </article>
  );
}
