package tracker

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/google/go-github/v93/github"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// refusalsPerPoll bounds the work spent on waiting issues while the board still has no room for them.
const refusalsPerPoll = 20

// setAside notes on a card that its request failed, so that the others can go on.
// It returns an error if they would fail too.
func (p *pass) setAside(ctx context.Context, e *errand, f *failure) error {
	if f.limited || f.status == http.StatusUnauthorized {
		return f
	}
	if err := p.github.identify(ctx); err != nil {
		return err
	}
	if why := f.aboutIssue(); why != "" {
		return p.recordRefusal(ctx, e, why)
	}
	return p.postpone(ctx, *e.link.CardID, "GitHub did not answer properly when this card was sent. It will be tried again.")
}

// recordRefusal notes why, and leaves the card alone until it changes or an owner asks.
func (p *pass) recordRefusal(ctx context.Context, e *errand, why string) error {
	return p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		l, err := p.linkOf(ctx, q, *e.link.CardID)
		if err != nil {
			return ignoreMissing(err)
		}
		c, err := l.card(ctx, q)
		if err != nil {
			return err
		}
		l.Problem = why
		return l.save(ctx, q, c != nil && c.Equal(e.card.Fields))
	})
}

// postpone keeps what the link knows of an unanswered request, which may have taken effect.
func (p *pass) postpone(ctx context.Context, cardID int64, why string) error {
	return p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.IssueLinkPostpone(ctx, dbgen.IssueLinkPostponeParams{
			BoardID: p.BoardID, RepositoryID: p.github.id, CardID: cardID, Problem: why, ShortestWait: pollEvery, LongestWait: maxBackoff,
		})
	})
}

// refusedByBoard returns the words of the rule that refused a write, or "". A rule that forbids
// all syncing also refuses the write that would note this, and so stops the pass.
func refusedByBoard(err error) string {
	if refusal, ok := postgres.Explain(err); ok && refusal.Status < http.StatusInternalServerError {
		return refusal.Message
	}
	return ""
}

// absorbOrKeep absorbs one issue or, if the board refuses it, keeps it waiting.
func (p *pass) absorbOrKeep(ctx context.Context, listed *github.Issue) (kept bool, err error) {
	err = p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error { return p.absorbAll(ctx, q, listed) })
	why := refusedByBoard(err)
	if why == "" {
		return false, err
	}
	i := readIssue(listed)
	return true, p.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.WaitingIssueKeep(ctx, dbgen.WaitingIssueKeepParams{
			BoardID: p.BoardID, IssueNumber: i.number, Marker: i.marker, Title: i.Title, Listed: api.JSON(listed), Problem: why,
		})
	})
}

// retryWaiting offers the board the issues that it refused before. That takes no request.
func (p *pass) retryWaiting(ctx context.Context) error {
	for refusals := 0; refusals < refusalsPerPoll; {
		if p.outOfTime() {
			return errUnfinished
		}
		stored, err := p.db.WaitingIssueNext(ctx, dbgen.WaitingIssueNextParams{BoardID: p.BoardID, TriedBefore: p.row.StartedAt})
		if err != nil {
			return ignoreMissing(err)
		}
		var listed github.Issue
		if err := json.Unmarshal(stored, &listed); err != nil {
			return err
		}
		kept, err := p.absorbOrKeep(ctx, &listed)
		if err != nil {
			return err
		}
		if kept {
			refusals++
		}
	}
	return nil
}
