package tracker

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/tracker/reconcile"
)

// pullIssues merges the changed issues into their cards, a page in each transaction.
func (s *syncRun) pullIssues(ctx context.Context) error {
	return reading[issue]{s, &s.issues, s.provider.listIssues, s.mergePage}.run(ctx)
}

func (s *syncRun) mergePage(ctx context.Context, issues []issue, next bookmark) error {
	// Oldest first, so that cards' numbers follow the issues', and in case there is room for only some.
	slices.SortFunc(issues, func(a, b issue) int { return cmp.Compare(a.number, b.number) })
	err := s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		if err := s.mergeAll(ctx, q, issues...); err != nil {
			return err
		}
		return q.TrackerSaveBookmark(ctx, dbgen.TrackerSaveBookmarkParams{BoardID: s.BoardID, Bookmark: api.JSON(next)})
	})
	if len(issues) == 0 || refusedByBoard(err) == "" {
		return err
	}
	for _, i := range issues {
		if _, err := s.mergeOrQueue(ctx, i); err != nil {
			return err
		}
	}
	return s.mergePage(ctx, nil, next)
}

func (s *syncRun) mergeAll(ctx context.Context, q *dbgen.Queries, issues ...issue) error {
	var numbers []int64
	for _, i := range issues {
		if err := s.mergeListed(ctx, q, i); err != nil {
			return err
		}
		numbers = append(numbers, i.number)
	}
	return q.WaitingIssueDrop(ctx, dbgen.WaitingIssueDropParams{BoardID: s.BoardID, IssueNumbers: numbers})
}

func (s *syncRun) mergeListed(ctx context.Context, q *dbgen.Queries, i issue) error {
	l, err := s.readLink(q.IssueLinkFind(ctx, dbgen.IssueLinkFindParams{
		BoardID: s.BoardID, Host: s.repository.Host, RepositoryID: s.repository.ID, IssueNumber: i.number, Marker: i.marker,
	}))
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return s.addCard(ctx, q, i)
	case err != nil:
		return err
	case l.Problem == s.repository.issueNotFound() && !i.UpdatedAt.After(l.UpdatedAt):
		// The missing issue is listed again, which does not change its updated_at. The card's change is tried again.
		l.Unread = true
		return l.save(ctx, q, false)
	case i.UpdatedAt.Before(l.UpdatedAt), i.UpdatedAt.Equal(l.UpdatedAt) && i.Equal(l.bases.Issue) && i.url == l.IssueURL:
		return nil
	case i.UpdatedAt.Equal(l.UpdatedAt) && !i.Equal(l.bases.Issue):
		// updated_at is in whole seconds, so this may be a later change or a stale list. Fetching the issue will tell.
		l.Unread = true
		return l.save(ctx, q, false)
	}
	_, err = l.mergeAndSave(ctx, q, i)
	return err
}

func (s *syncRun) addCard(ctx context.Context, q *dbgen.Queries, i issue) error {
	l := s.newLink()
	l.bases = reconcile.FromIssue(s.repository.kind().limits, i.Fields)
	cardID, err := q.TrackerAddCard(ctx, dbgen.TrackerAddCardParams{
		BoardID: s.BoardID, Fields: api.JSON(l.bases.Card), Colors: api.JSON(i.colors), CreatedAt: i.createdAt, ClosedAt: i.closedAt,
	})
	if err != nil {
		return err
	}
	l.CardID = &cardID
	l.pointAt(i)
	return l.save(ctx, q, true)
}
