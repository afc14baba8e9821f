package tracker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
)

const (
	commentsPerRun = 500
	commentRetry   = 2 * time.Minute
)

func (s *syncRun) pullComments(ctx context.Context) error {
	// The issues that were just read may have moved the bookmark back.
	stored, err := s.db.TrackerCommentBookmark(ctx, s.BoardID)
	if err != nil {
		return err
	}
	s.comments = bookmark{}
	if err := json.Unmarshal(stored, &s.comments); err != nil {
		return err
	}
	return reading[comment]{s, &s.comments, s.provider.listComments, s.mergeComments}.run(ctx)
}

func (s *syncRun) mergeComments(ctx context.Context, comments []comment, next bookmark) error {
	// Oldest first, so that our copy is found before a reply that quotes its marker.
	slices.SortFunc(comments, func(a, b comment) int { return cmp.Compare(a.ID, b.ID) })
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		if len(comments) > 0 {
			if err := q.TrackerMergeComments(ctx, dbgen.TrackerMergeCommentsParams{BoardID: s.BoardID, Comments: api.JSON(comments)}); err != nil {
				return err
			}
		}
		return q.TrackerSaveCommentBookmark(ctx, dbgen.TrackerSaveCommentBookmarkParams{BoardID: s.BoardID, Bookmark: api.JSON(next)})
	})
}

// pushComments brings the copies of members' comments up to date. It reports whether there may be more.
func (s *syncRun) pushComments(ctx context.Context) (more bool, err error) {
	unsent, err := s.db.CommentLinkListUnsent(ctx, dbgen.CommentLinkListUnsentParams{BoardID: s.BoardID, Most: commentsPerRun})
	if err == nil && len(unsent) > 0 {
		err = s.linkComments(ctx, unsent)
	}
	if err != nil {
		return false, err
	}
	due, err := s.db.CommentLinkListDue(ctx, dbgen.CommentLinkListDueParams{BoardID: s.BoardID, MissingSince: s.comments.missingSince(), Most: commentsPerRun})
	if err != nil {
		return false, err
	}
	for _, linkID := range due {
		if err := s.mayGoOn(ctx); err != nil {
			return false, err
		}
		if err := s.pushComment(ctx, linkID); err != nil {
			return false, err
		}
	}
	return max(len(unsent), len(due)) == commentsPerRun, nil
}

func (s *syncRun) linkComments(ctx context.Context, ids []int64) error {
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		for _, id := range ids {
			link := dbgen.CommentLinkAddParams{Host: s.repository.Host, RepositoryID: s.repository.ID, CommentID: id, Marker: newMarker()}
			if err := q.CommentLinkAdd(ctx, link); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *syncRun) pushComment(ctx context.Context, linkID int64) error {
	// That a create is under way is committed before it is sent, so it is not repeated if the reply is lost.
	c, err := write(ctx, s, func(ctx context.Context, q *dbgen.Queries) (dbgen.CommentLinkGetRow, error) {
		c, err := q.CommentLinkGet(ctx, dbgen.CommentLinkGetParams{ID: linkID, BoardID: s.BoardID})
		if err != nil || c.RemoteID != nil || c.Deleted {
			return c, err
		}
		return c, q.CommentLinkBeginCreate(ctx, dbgen.CommentLinkBeginCreateParams{ID: linkID, WrittenAt: c.WrittenAt})
	})
	if err != nil || c.Deleted && c.RemoteID == nil {
		return ignoreMissing(err)
	}

	outcome := dbgen.CommentLinkSettleParams{ID: linkID, WrittenAt: c.WrittenAt, Detached: c.Deleted}
	body := withMarker(silenceMentions(quoted(c.Author, c.Body), ""), c.Marker)
	err = s.paced(ctx, func() (err error) {
		if c.RemoteID == nil {
			outcome.RemoteID, err = s.provider.createComment(ctx, c.IssueNumber, body)
			return err
		}
		if outcome.RemoteID = *c.RemoteID; c.Deleted {
			return s.provider.deleteComment(ctx, *c.RemoteID)
		}
		return s.provider.editComment(ctx, *c.RemoteID, body)
	})

	if f, ok := errors.AsType[*failure](err); ok {
		if err := s.checkRepository(ctx, f); err != nil {
			return err
		}
		if c.RemoteID == nil || f.status != http.StatusNotFound {
			return s.recordCommentFailure(ctx, linkID, c, f)
		}
		outcome.Detached = true // the copy was deleted, and is not made again
	} else if err != nil {
		return err
	}
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error { return q.CommentLinkSettle(ctx, outcome) })
}

func (s *syncRun) recordCommentFailure(ctx context.Context, linkID int64, c dbgen.CommentLinkGetRow, f *failure) error {
	what := "a comment by " + c.Author
	if c.Deleted {
		what = "the deletion of a comment"
	}
	problem := fmt.Sprintf("%s did not answer properly when %s was sent. It will be tried again.", s.repository.providerName(), what)
	switch {
	case f.status == http.StatusLocked:
		problem = fmt.Sprintf("%s refused %s. %s", s.repository.providerName(), what, f.message)
	case f.status == http.StatusForbidden:
		problem = fmt.Sprintf("%s refused %s. Unless the issue is locked, the token can only read. %s", s.repository.providerName(), what, needsWriteAccess)
	case f.final():
		problem = fmt.Sprintf("%s refused %s, with status %d. The token may be unable to write, the issue locked or gone, or the text too long.", s.repository.providerName(), what, f.status)
	}
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.CommentLinkFail(ctx, dbgen.CommentLinkFailParams{ID: linkID, Problem: problem, FailedTextAt: &c.WrittenAt, Refused: f.final(), Wait: commentRetry})
	})
}
