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
	sweepEvery = 24 * time.Hour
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

// pull absorbs the issues that have changed, a page in each transaction.
func (p *pass) pull(ctx context.Context) error {
	if p.bookmark.Pending != nil {
		// The rest of an interrupted reading says nothing of what has changed since, so another follows.
		if err := p.readRest(ctx); err != nil {
			return err
		}
	}

	last := p.bookmark
	pending := bookmark{Latest: last.Latest, ReadAt: p.row.StartedAt, SweptAt: last.SweptAt}
	if p.row.StartedAt.Sub(last.SweptAt) > sweepEvery {
		last.ETag, last.Latest, pending.SweptAt = "", time.Time{}, p.row.StartedAt
	}
	first, err := p.github.list(ctx, p.github.firstPage(), last.ETag)
	if err != nil {
		return err
	}
	if first.unchanged {
		p.bookmark.ReadAt = p.row.StartedAt
		return nil
	}
	if renamed, err := p.github.noticeRename(ctx, first.issues); err != nil {
		return err
	} else if renamed {
		last.Latest = time.Time{} // every issue has a new address
	}
	pending.ETag = first.etag
	if len(first.issues) > 0 {
		pending.Latest = first.issues[0].GetUpdatedAt().Time
	}
	last.Pending = &pending
	if err := p.absorbPage(ctx, first.issues, last.after(first)); err != nil {
		return err
	}
	return p.readRest(ctx)
}

func (p *pass) readRest(ctx context.Context) error {
	for p.bookmark.Pending != nil {
		if p.outOfTime() {
			return errUnfinished
		}
		next, err := p.github.list(ctx, p.bookmark.NextPage, "")
		if f, ok := errors.AsType[*failure](err); ok && f.status/100 == 4 && !f.limited {
			// A page's address can expire. The next pass starts again from the first.
			restart := p.bookmark
			restart.NextPage, restart.Pending = "", nil
			return errors.Join(err, p.absorbPage(ctx, nil, restart))
		}
		if err != nil {
			return err
		}
		if err := p.absorbPage(ctx, next.issues, p.bookmark.after(next)); err != nil {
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

func (p *pass) absorbPage(ctx context.Context, issues []*github.Issue, next bookmark) error {
	err := p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		if err := p.absorbAll(ctx, q, issues...); err != nil {
			return err
		}
		return q.TrackerSaveProgress(ctx, dbgen.TrackerSaveProgressParams{BoardID: p.BoardID, Bookmark: api.JSON(next), Repository: p.github.fullName})
	})
	if len(issues) > 0 && refusedByBoard(err) != "" {
		for _, listed := range slices.Backward(issues) { // the oldest get what room there is
			if _, err := p.absorbOrKeep(ctx, listed); err != nil {
				return err
			}
		}
		return p.absorbPage(ctx, nil, next)
	}
	if err == nil {
		p.bookmark = next
	}
	return err
}

func (p *pass) absorbAll(ctx context.Context, q *dbgen.Queries, issues ...*github.Issue) error {
	var numbers []int64
	for _, listed := range issues {
		if listed.IsPullRequest() {
			continue
		}
		if err := p.absorbListed(ctx, q, readIssue(listed)); err != nil {
			return err
		}
		numbers = append(numbers, int64(listed.GetNumber()))
	}
	return q.WaitingIssueDrop(ctx, dbgen.WaitingIssueDropParams{BoardID: p.BoardID, IssueNumbers: numbers})
}

func (p *pass) absorbListed(ctx context.Context, q *dbgen.Queries, i issue) error {
	l, err := readLink(q.IssueLinkFind(ctx, dbgen.IssueLinkFindParams{
		BoardID: p.BoardID, RepositoryID: p.github.id, IssueNumber: i.number, Marker: i.marker,
	}))
	switch {
	case errors.Is(err, pgx.ErrNoRows):
		return p.addCard(ctx, q, i)
	case err != nil:
		return err
	case l.Problem == issueNotFound && !i.UpdatedAt.After(l.UpdatedAt):
		// It is back, and coming back is no update. The card's change is tried again.
		l.Unread = true
		return l.save(ctx, q, false)
	case i.UpdatedAt.Before(l.UpdatedAt), i.UpdatedAt.Equal(l.UpdatedAt) && i.Equal(l.bases.Issue) && i.url == l.IssueURL:
		return nil
	case i.UpdatedAt.Equal(l.UpdatedAt) && !i.Equal(l.bases.Issue):
		// Within one second there is no telling a later change from a list that lags. The issue itself will say.
		l.Unread = true
		return l.save(ctx, q, false)
	}
	_, err = l.absorb(ctx, q, i)
	return err
}

func (p *pass) addCard(ctx context.Context, q *dbgen.Queries, i issue) error {
	l := p.newLink()
	l.bases = reconcile.FromIssue(i.Fields)
	cardID, err := q.TrackerAddCard(ctx, dbgen.TrackerAddCardParams{
		BoardID: p.BoardID, Fields: api.JSON(l.bases.Card), Colors: api.JSON(i.colors), CreatedAt: i.createdAt, ClosedAt: i.closedAt,
	})
	if err != nil {
		return err
	}
	l.CardID = &cardID
	l.pointAt(i)
	return l.save(ctx, q, true)
}
