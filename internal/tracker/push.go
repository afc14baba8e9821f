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
	cardsPerRun = 1000
	requestLag  = 30 * time.Second // how long a request can be under way before we give up on it
)

// push writes the board's changes to the provider, one at a time. No lock is held during a request.
func (s *syncRun) push(ctx context.Context) (err error) {
	// Comments go first, since there may be hours of cards to publish.
	moreComments := false
	if s.row.SyncComments {
		if moreComments, err = s.pushComments(ctx); err != nil {
			return err
		}
	}
	cardIDs, err := s.db.TrackerListUnsettled(ctx, dbgen.TrackerListUnsettledParams{
		BoardID: s.BoardID, Host: s.repository.Host, RepositoryID: s.repository.ID, MissingSince: s.issues.missingSince(), Most: cardsPerRun,
	})
	if err != nil {
		return err
	}
	for _, cardID := range cardIDs {
		if err := s.mayGoOn(ctx); err != nil {
			return err
		}
		if err := s.pushCard(ctx, cardID); err != nil {
			return err
		}
	}
	if moreComments || len(cardIDs) == cardsPerRun {
		return errUnfinished
	}
	return nil
}

// A pushPlan is the request that a card needs: its issue is to be created, or read and perhaps updated.
type pushPlan struct {
	link   *link
	card   *reconcile.Card
	create *reconcile.Fields
}

func (s *syncRun) pushCard(ctx context.Context, cardID int64) error {
	plan, err := write(ctx, s, func(ctx context.Context, q *dbgen.Queries) (*pushPlan, error) { return s.planPush(ctx, q, cardID) })
	switch {
	case plan == nil:
	case plan.create != nil:
		err = s.createIssue(ctx, plan)
	default:
		err = s.updateIssue(ctx, plan)
	}
	if why := refusedByBoard(err); why != "" {
		return s.postpone(ctx, cardID, why)
	}
	if f, ok := errors.AsType[*failure](err); ok {
		return s.recordFailure(ctx, plan, f)
	}
	return err
}

// planPush returns nil if the card can be settled without a request.
func (s *syncRun) planPush(ctx context.Context, q *dbgen.Queries, cardID int64) (*pushPlan, error) {
	l, err := s.linkOf(ctx, q, cardID)
	if errors.Is(err, pgx.ErrNoRows) {
		l, err = s.newLink(), nil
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
		// The marker is committed before the request is sent, so the issue is recognised even if the reply is lost.
		bases, wanted := reconcile.FromCard(s.repository.kind().limits, c.Fields)
		l.bases, l.creating = bases, true
		return &pushPlan{link: l, card: c, create: &wanted}, l.save(ctx, q, false)
	case l.Unread || l.Problem != "" || l.bases.Sent != nil || l.bases.MustWrite(c.Fields):
		return &pushPlan{link: l, card: c}, nil
	}
	_, err = l.mergeAndSave(ctx, q, l.lastSeen())
	return nil, err
}

func (s *syncRun) createIssue(ctx context.Context, plan *pushPlan) error {
	var created issue
	err := s.paced(ctx, func() (err error) {
		created, err = s.provider.createIssue(ctx, *plan.create, plan.link.Marker)
		return explainWrite(err)
	})
	if err != nil {
		return err
	}
	// An issue can only be created open. A card that is done stays unsettled, for the next sync run to close.
	return s.recordReply(ctx, plan, created)
}

// updateIssue reads the issue just before writing, which is as near as providers come to a conditional write.
func (s *syncRun) updateIssue(ctx context.Context, plan *pushPlan) error {
	current, err := s.provider.getIssue(ctx, *plan.link.IssueNumber)
	if err != nil {
		return err
	}
	if current.UpdatedAt.Before(plan.link.UpdatedAt) {
		return nil // a stale reply; the card stays unsettled
	}

	next, err := write(ctx, s, func(ctx context.Context, q *dbgen.Queries) (*pushPlan, error) {
		l, err := s.linkOf(ctx, q, *plan.link.CardID)
		if err != nil {
			return nil, ignoreMissing(err)
		}
		c, err := l.mergeAndSave(ctx, q, current)
		if c == nil || err != nil {
			return nil, err
		}
		l.bases.Sent = &c.Fields
		return &pushPlan{link: l, card: c}, l.save(ctx, q, false)
	})
	if next == nil {
		return err
	}

	*plan = *next
	var reply issue
	err = s.paced(ctx, func() (err error) {
		reply, err = s.provider.updateIssue(ctx, current, plan.link.bases.Wanted(plan.card.Fields))
		return explainWrite(err)
	})
	if err != nil {
		return err
	}
	return s.recordReply(ctx, plan, reply)
}

// recordReply settles the link, unless the card now differs from what was sent. What
// the provider ignored is not sent again, or it would be resent for ever.
func (s *syncRun) recordReply(ctx context.Context, plan *pushPlan, reply issue) error {
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		l := *plan.link // nobody else changes it while this sync run has the lease
		l.bases, l.creating = l.bases.Answered(reply.Fields), false
		before, err := l.card(ctx, q)
		if err != nil {
			return err
		}
		c, err := l.merge(ctx, q, reply)
		if err != nil {
			return err
		}
		settled := c != nil && before.Equal(*plan.link.bases.Sent)
		if settled {
			l.Problem = l.bases.UnsentProblem(c.Fields)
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
