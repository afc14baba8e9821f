package tracker

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/google/go-github/v93/github"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/tracker/reconcile"
)

const (
	// listLag is how long a change may take to show in GitHub's list. Each reading overlaps the last by that much.
	listLag = time.Minute
	// Some changes move no issue up the list, such as a label's renaming, so now and then all of it is read.
	fullReadEvery = 24 * time.Hour
)

// A bookmark is the last complete reading of the list of issues, and any that is under way.
type bookmark struct {
	ETag    string    `json:"etag,omitempty"`
	Latest  time.Time `json:"latest,omitzero"`  // the latest updated_at, by GitHub's clock
	ReadAt  time.Time `json:"read_at,omitzero"` // when the reading began, by the database's
	SweptAt time.Time `json:"swept_at,omitzero"`

	NextPage string    `json:"next_page,omitempty"`
	Pending  *bookmark `json:"pending,omitempty"` // what this becomes after the last page
}

// pull merges the changed issues into their cards, a page in each transaction.
func (s *syncRun) pull(ctx context.Context) error {
	if s.bookmark.Pending != nil {
		// The rest of an interrupted reading says nothing of what has changed since, so another follows.
		if err := s.readRest(ctx); err != nil {
			return err
		}
	}

	last := s.bookmark
	pending := bookmark{Latest: last.Latest, ReadAt: s.row.StartedAt, SweptAt: last.SweptAt}
	if s.row.StartedAt.Sub(last.SweptAt) > fullReadEvery {
		last.ETag, last.Latest, pending.SweptAt = "", time.Time{}, s.row.StartedAt
	}
	first, err := s.github.list(ctx, s.github.firstPage(), last.ETag)
	if err != nil {
		return err
	}
	if first.unchanged {
		s.bookmark.ReadAt = s.row.StartedAt
		return nil
	}
	if renamed, err := s.github.detectRename(ctx, first.issues); err != nil {
		return err
	} else if renamed {
		last.Latest = time.Time{} // every issue has a new address
	}
	pending.ETag = first.etag
	if len(first.issues) > 0 {
		pending.Latest = first.issues[0].GetUpdatedAt().Time
	}
	last.Pending = &pending
	if err := s.mergePage(ctx, first.issues, last.after(first)); err != nil {
		return err
	}
	return s.readRest(ctx)
}

func (s *syncRun) readRest(ctx context.Context) error {
	for s.bookmark.Pending != nil {
		if s.outOfTime() {
			return errUnfinished
		}
		next, err := s.github.list(ctx, s.bookmark.NextPage, "")
		if f, ok := errors.AsType[*failure](err); ok && f.status/100 == 4 && !f.limited {
			// A page's address can expire. The next sync run starts again from the first.
			restart := s.bookmark
			restart.NextPage, restart.Pending = "", nil
			return errors.Join(err, s.mergePage(ctx, nil, restart))
		}
		if err != nil {
			return err
		}
		if err := s.mergePage(ctx, next.issues, s.bookmark.after(next)); err != nil {
			return err
		}
	}
	return nil
}

// after moves past a page. A reading ends with the list, or where it reaches what the last one saw.
func (b bookmark) after(read page) bookmark {
	if n := len(read.issues); read.next == "" || n > 0 && read.issues[n-1].GetUpdatedAt().Before(b.Latest.Add(-listLag)) {
		return *b.Pending
	}
	b.NextPage = read.next
	return b
}

func (s *syncRun) mergePage(ctx context.Context, issues []*github.Issue, next bookmark) error {
	err := s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		if err := s.mergeAll(ctx, q, issues...); err != nil {
			return err
		}
		return q.TrackerSaveProgress(ctx, dbgen.TrackerSaveProgressParams{BoardID: s.BoardID, Bookmark: api.JSON(next), Repository: s.github.fullName})
	})
	if len(issues) > 0 && refusedByBoard(err) != "" {
		for _, listed := range slices.Backward(issues) { // oldest first, in case there is room for only some
			if _, err := s.mergeOrQueue(ctx, listed); err != nil {
				return err
			}
		}
		return s.mergePage(ctx, nil, next)
	}
	if err == nil {
		s.bookmark = next
	}
	return err
}

func (s *syncRun) mergeAll(ctx context.Context, q *dbgen.Queries, issues ...*github.Issue) error {
	var numbers []int64
	for _, listed := range issues {
		if listed.IsPullRequest() {
			continue
		}
		if err := s.mergeListed(ctx, q, readIssue(listed)); err != nil {
			return err
		}
		numbers = append(numbers, int64(listed.GetNumber()))
	}
	return q.WaitingIssueDrop(ctx, dbgen.WaitingIssueDropParams{BoardID: s.BoardID, IssueNumbers: numbers})
}

func (s *syncRun) mergeListed(ctx context.Context, q *dbgen.Queries, i issue) error {
	l, err := readLink(q.IssueLinkFind(ctx, dbgen.IssueLinkFindParams{
		BoardID: s.BoardID, RepositoryID: s.github.id, IssueNumber: i.number, Marker: i.marker,
	}))
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return s.addCard(ctx, q, i)
	case err != nil:
		return err
	case l.Problem == issueNotFound && !i.UpdatedAt.After(l.UpdatedAt):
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
	l.bases = reconcile.FromIssue(i.Fields)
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
