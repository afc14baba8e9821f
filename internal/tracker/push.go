package tracker

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/tracker/reconcile"
)

const (
	cardsPerPass = 1000
	requestLag   = 30 * time.Second // how long a request can be under way before we give up on it
)

// push writes the cards' changes to GitHub, one at a time. No lock is held during a request.
func (p *pass) push(ctx context.Context) (err error) {
	// The revision comes first, so that a change that the list misses makes the tracker due again.
	if p.syncedRev, err = p.db.TrackerBoardRev(ctx, p.BoardID); err != nil {
		return err
	}
	cardIDs, err := p.db.TrackerListUnsettled(ctx, dbgen.TrackerListUnsettledParams{
		BoardID: p.BoardID, RepositoryID: p.github.id, MissingSince: p.bookmark.ReadAt.Add(-requestLag - listLag), Most: cardsPerPass,
	})
	if err != nil {
		return err
	}
	for _, cardID := range cardIDs {
		if p.outOfTime() {
			return errUnfinished
		}
		if err := p.pushCard(ctx, cardID); err != nil {
			return err
		}
	}
	if len(cardIDs) == cardsPerPass {
		return errUnfinished
	}
	return nil
}

// An errand is what a card needs from GitHub: its issue created, or read and perhaps changed.
type errand struct {
	link   *link
	card   *card
	create *reconcile.Fields
}

func (p *pass) pushCard(ctx context.Context, cardID int64) error {
	e, err := write(ctx, p, func(ctx context.Context, q *dbgen.Queries) (*errand, error) { return p.plan(ctx, q, cardID) })
	switch {
	case e == nil:
	case e.create != nil:
		err = p.createIssue(ctx, e)
	default:
		err = p.updateIssue(ctx, e)
	}
	if why := refusedByBoard(err); why != "" {
		return p.postpone(ctx, cardID, why)
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return p.setAside(ctx, e, f)
	}
	return err
}

// plan returns nil if the card can be settled without GitHub.
func (p *pass) plan(ctx context.Context, q *dbgen.Queries, cardID int64) (*errand, error) {
	l, err := p.linkOf(ctx, q, cardID)
	if errors.Is(err, pgx.ErrNoRows) {
		l, err = p.newLink(), nil
		l.CardID = &cardID
	}
	if err != nil {
		return nil, err
	}
	c, err := l.card(ctx, q)
	switch {
	case c == nil || err != nil:
		return nil, err
	case l.IssueNumber == nil:
		// The marker is committed before the request is sent, so the issue is known however we next meet it.
		bases, wanted := reconcile.FromCard(c.Fields)
		l.bases, l.creating = bases, true
		return &errand{link: l, card: c, create: &wanted}, l.save(ctx, q, false)
	case l.Unread || l.Problem != "" || l.bases.Sent != nil || l.bases.MustWrite(c.Fields):
		return &errand{link: l, card: c}, nil
	}
	_, err = l.absorb(ctx, q, l.lastSeen())
	return nil, err
}

func (p *pass) createIssue(ctx context.Context, e *errand) error {
	defer p.pause(ctx)
	created, err := p.github.create(ctx, *e.create, e.link.Marker)
	if err != nil {
		return err
	}
	// An issue can only be created open. A card that is done stays unsettled, for the next pass to close.
	return p.recordReply(ctx, e, created)
}

// updateIssue reads the issue just before writing, which is as near as GitHub comes to a conditional write.
func (p *pass) updateIssue(ctx context.Context, e *errand) error {
	current, err := p.github.get(ctx, *e.link.IssueNumber)
	if err != nil {
		return err
	}
	if current.UpdatedAt.Before(e.link.UpdatedAt) {
		return nil // an answer that lags; the card stays unsettled
	}

	next, err := write(ctx, p, func(ctx context.Context, q *dbgen.Queries) (*errand, error) {
		l, err := p.linkOf(ctx, q, *e.link.CardID)
		if err != nil {
			return nil, ignoreMissing(err)
		}
		c, err := l.absorb(ctx, q, current)
		if c == nil || err != nil {
			return nil, err
		}
		l.bases.Sent = &c.Fields
		return &errand{link: l, card: c}, l.save(ctx, q, false)
	})
	if next == nil {
		return err
	}

	*e = *next
	defer p.pause(ctx)
	reply, err := p.github.update(ctx, current, e.link.bases.Wanted(e.card.Fields), e.card.dropped)
	if err != nil {
		return err
	}
	return p.recordReply(ctx, e, reply)
}

// recordReply settles the link, unless the card now differs from what was sent. What
// GitHub ignored is not sent again, or it would be for ever.
func (p *pass) recordReply(ctx context.Context, e *errand, reply issue) error {
	return p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		l := *e.link // nobody else changes it while this pass has the lease
		l.bases, l.creating = l.bases.Answered(reply.Fields), false
		before, err := l.card(ctx, q)
		if err != nil {
			return err
		}
		c, err := l.apply(ctx, q, reply)
		if err != nil {
			return err
		}
		settled := c != nil && before.Equal(*e.link.bases.Sent)
		if settled {
			l.Problem = l.bases.Shortfall(c.Fields)
		}
		return l.save(ctx, q, settled)
	})
}

func ignoreMissing(err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	}
	return err
}

func (p *pass) pause(ctx context.Context) {
	select {
	case <-ctx.Done():
	case <-time.After(p.options.WriteGap):
	}
}
