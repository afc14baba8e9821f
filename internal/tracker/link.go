package tracker

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/tracker/reconcile"
)

// A link pairs a card with an issue. It is read and saved within one transaction.
type link struct {
	dbgen.IssueLink

	bases    reconcile.Bases
	creating bool // a request to create the issue is about to be sent
}

func (s *syncRun) newLink() *link {
	return &link{IssueLink: dbgen.IssueLink{BoardID: s.BoardID, Host: s.repository.Host, RepositoryID: s.repository.ID, Marker: newMarker()}}
}

func (s *syncRun) linkOf(ctx context.Context, q *dbgen.Queries, cardID int64) (*link, error) {
	return s.readLink(q.IssueLinkOfCard(ctx, dbgen.IssueLinkOfCardParams{
		BoardID: s.BoardID, Host: s.repository.Host, RepositoryID: s.repository.ID, CardID: cardID,
	}))
}

func (s *syncRun) readLink(row dbgen.IssueLink, err error) (*link, error) {
	if err != nil {
		return nil, err
	}
	l := &link{IssueLink: row, bases: reconcile.Bases{Limits: s.repository.kind().limits}}
	return l, json.Unmarshal(row.Bases, &l.bases)
}

// adoptLinks pairs the cards that have come from other boards with the issues that they had there.
func (s *syncRun) adoptLinks(ctx context.Context) error {
	cardIDs, err := s.db.IssueLinkListArrivals(ctx, s.BoardID)
	if err != nil {
		return err
	}
	for _, cardID := range cardIDs {
		if s.outOfTime() {
			return errUnfinished
		}
		err := s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
			return q.IssueLinkAdopt(ctx, dbgen.IssueLinkAdoptParams{BoardID: s.BoardID, CardID: cardID, Marker: newMarker()})
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// card returns nil if the card has been deleted, or is on another board.
func (l *link) card(ctx context.Context, q *dbgen.Queries) (*reconcile.Card, error) {
	if l.CardID == nil {
		return nil, nil
	}
	row, err := q.TrackerGetCard(ctx, dbgen.TrackerGetCardParams{BoardID: l.BoardID, CardID: *l.CardID})
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	dropped := row.Kind == "dropped"
	return &reconcile.Card{
		Fields:  reconcile.Fields{Title: row.Title, Body: row.Description, Closed: row.Kind == "done" || dropped, Dropped: dropped, Labels: row.Labels},
		TitleAt: row.TitleAt, BodyAt: row.DescriptionAt, Archived: row.Archived,
	}, err
}

func (l *link) pointAt(i issue) {
	l.IssueNumber, l.IssueURL, l.UpdatedAt, l.Unread = &i.number, i.url, i.UpdatedAt, false
}

// lastSeen is the issue as it was when last merged into the card.
func (l *link) lastSeen() issue {
	return issue{Issue: reconcile.Issue{Fields: l.bases.Issue, UpdatedAt: l.UpdatedAt}, number: *l.IssueNumber, url: l.IssueURL}
}

// mergeAndSave merges an issue's changes into the card, and saves the link. It returns the card
// if that has changes left to write to the issue.
func (l *link) mergeAndSave(ctx context.Context, q *dbgen.Queries, i issue) (*reconcile.Card, error) {
	c, err := l.merge(ctx, q, i)
	if err != nil {
		return nil, err
	}
	if c == nil {
		return nil, l.save(ctx, q, false)
	}
	if l.bases.MustWrite(c.Fields) {
		return c, l.save(ctx, q, false)
	}
	l.Problem = l.bases.UnsentProblem(c.Fields)
	return nil, l.save(ctx, q, true)
}

// merge merges an issue's changes into the card. It returns the updated card, or nil if it is not on the board.
func (l *link) merge(ctx context.Context, q *dbgen.Queries, i issue) (*reconcile.Card, error) {
	l.pointAt(i)
	c, err := l.card(ctx, q)
	if c == nil || err != nil {
		l.Unread = true // so that the issue is read again if the card comes back
		return nil, err
	}
	bases, next, clashes := l.bases.Merge(*c, i.Issue)
	if !next.Equal(c.Fields) || len(clashes) > 0 {
		err = q.TrackerEditCard(ctx, dbgen.TrackerEditCardParams{
			BoardID: l.BoardID, CardID: *l.CardID, Fields: api.JSON(next), Colors: api.JSON(i.colors), Clashes: api.JSON(clashes),
		})
	}
	l.bases, c.Fields = bases, next
	return c, err
}

// save stores the link. Settled means that nothing is left to sync, so the link is skipped until its card or issue changes.
func (l *link) save(ctx context.Context, q *dbgen.Queries, settled bool) error {
	return q.IssueLinkSave(ctx, dbgen.IssueLinkSaveParams{
		BoardID: l.BoardID, Host: l.Host, RepositoryID: l.RepositoryID, Marker: l.Marker, CardID: l.CardID,
		IssueNumber: l.IssueNumber, IssueURL: l.IssueURL, UpdatedAt: l.UpdatedAt,
		Bases: api.JSON(l.bases), Unread: l.Unread, Problem: l.Problem, Creating: l.creating, Settled: settled,
	})
}
