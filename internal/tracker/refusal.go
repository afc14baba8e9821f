package tracker

import (
	"context"
	"net/http"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
)

// refusalsPerPoll bounds the work spent on waiting issues while the board still has no room for them.
const refusalsPerPoll = 20

// recordFailure notes on a card that its request failed, so that the other cards can still be pushed.
// It returns an error if they would fail too.
func (s *syncRun) recordFailure(ctx context.Context, plan *pushPlan, f *failure) error {
	if err := s.checkRepository(ctx, f); err != nil {
		return err
	}
	if f.final() {
		return s.recordRefusal(ctx, plan, s.repository.cardProblem(f))
	}
	return s.postpone(ctx, *plan.link.CardID, s.repository.providerName()+" did not answer properly when this card was sent. It will be tried again.")
}

// checkRepository returns an error if a request failed for a cause that any other would meet too.
func (s *syncRun) checkRepository(ctx context.Context, f *failure) error {
	if f.limited || f.status == http.StatusUnauthorized {
		return f
	}
	err := s.provider.identify(ctx)
	if err == nil && s.repository.issuesOff {
		return errIssuesOff
	}
	return err
}

// recordRefusal notes why, and leaves the card alone until it changes or an owner asks.
func (s *syncRun) recordRefusal(ctx context.Context, plan *pushPlan, why string) error {
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		l, err := s.linkOf(ctx, q, *plan.link.CardID)
		if err != nil {
			return ignoreMissing(err)
		}
		c, err := l.card(ctx, q)
		if err != nil {
			return err
		}
		l.Problem = why
		return l.save(ctx, q, c != nil && c.Equal(plan.card.Fields))
	})
}

// postpone schedules a retry, with backoff. The link keeps its record of an unanswered request, which may have taken effect.
func (s *syncRun) postpone(ctx context.Context, cardID int64, why string) error {
	return s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.IssueLinkPostpone(ctx, dbgen.IssueLinkPostponeParams{
			BoardID: s.BoardID, Host: s.repository.Host, RepositoryID: s.repository.ID, CardID: cardID,
			Problem: why, ShortestWait: pollEvery, LongestWait: maxBackoff,
		})
	})
}

// refusedByBoard returns the message of the rule that refused a write, or "". A rule that forbids
// all syncing also refuses the write that would note this, and so stops the sync run.
func refusedByBoard(err error) string {
	if refusal, ok := postgres.Explain(err); ok && refusal.Status < http.StatusInternalServerError {
		return refusal.Message
	}
	return ""
}

// mergeOrQueue merges one issue or, if the board refuses it, stores it in waiting_issues for a retry.
func (s *syncRun) mergeOrQueue(ctx context.Context, i issue) (queued bool, err error) {
	err = s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error { return s.mergeAll(ctx, q, i) })
	why := refusedByBoard(err)
	if why == "" {
		return false, err
	}
	return true, s.exec(ctx, func(ctx context.Context, q *dbgen.Queries) error {
		return q.WaitingIssueKeep(ctx, dbgen.WaitingIssueKeepParams{
			BoardID: s.BoardID, IssueNumber: i.number, Marker: i.marker, Title: i.Title, Listed: api.JSON(i.source), Problem: why,
		})
	})
}

// retryWaiting retries the issues that the board refused before. They are stored, so the provider is not asked.
func (s *syncRun) retryWaiting(ctx context.Context) error {
	for refusals := 0; refusals < refusalsPerPoll; {
		if s.outOfTime() {
			return errUnfinished
		}
		stored, err := s.db.WaitingIssueNext(ctx, dbgen.WaitingIssueNextParams{BoardID: s.BoardID, TriedBefore: s.row.StartedAt})
		if err != nil {
			return ignoreMissing(err)
		}
		i, err := s.provider.decodeIssue(stored)
		if err != nil {
			return err
		}
		queued, err := s.mergeOrQueue(ctx, i)
		if err != nil {
			return err
		}
		if queued {
			refusals++
		}
	}
	return nil
}
