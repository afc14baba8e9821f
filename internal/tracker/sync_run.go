package tracker

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/jobs"
	"example.com/laneway/internal/postgres"
)

const (
	pollEvery  = time.Minute
	maxBackoff = 16 * time.Minute
	maxRunTime = jobs.Timeout / 2
)

// errUnfinished ends a sync run that has used up its time or its batch. The next one goes on from there.
var errUnfinished = errors.New("there is more to do")

// A syncRun syncs one board once: it reads what changed on GitHub, and then writes
// what changed here. It can die at any point, since each step commits what the next relies on.
type syncRun struct {
	*Trackers
	claim

	row       dbgen.TrackerBeginRow
	github    *repository
	bookmark  bookmark
	until     time.Time
	syncedRev int64
}

func (t *Trackers) sync(ctx context.Context, c claim) error {
	s, err := t.begin(ctx, c)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil // the lease has passed to another job, or the board was disconnected
	}
	if err != nil {
		return err
	}
	err = s.pullAndPush(ctx)
	if ctx.Err() != nil {
		err = errUnfinished
	}
	return s.finish(context.WithoutCancel(ctx), err)
}

func (t *Trackers) begin(ctx context.Context, c claim) (*syncRun, error) {
	row, err := t.db.TrackerBegin(ctx, dbgen.TrackerBeginParams{BoardID: c.BoardID, Lease: c.Lease, PollEvery: pollEvery})
	if err != nil {
		return nil, err
	}
	s := &syncRun{Trackers: t, claim: c, row: row, until: time.Now().Add(maxRunTime)}
	return s, json.Unmarshal(row.Bookmark, &s.bookmark)
}

func (s *syncRun) pullAndPush(ctx context.Context) error {
	if err := s.renewLease(ctx, s.db.Queries); err != nil {
		return err
	}
	token, err := s.openToken(s.BoardID, s.row.SealedToken)
	if err != nil {
		return err
	}
	if s.github, err = s.repository(token, s.row.RepositoryID, s.row.Repository); err != nil {
		return err
	}
	if s.row.Polls {
		if err := s.pull(ctx); err != nil {
			return err
		}
		if err := s.retryWaiting(ctx); err != nil {
			return err
		}
	}
	return s.push(ctx)
}

func (s *syncRun) finish(ctx context.Context, outcome error) error {
	switch {
	case outcome == nil:
		return s.db.TrackerSucceed(ctx, dbgen.TrackerSucceedParams{BoardID: s.BoardID, Lease: s.Lease, SyncedRev: s.syncedRev, Polled: s.row.Polls})
	case errors.Is(outcome, errUnfinished):
		return s.db.TrackerRelease(ctx, dbgen.TrackerReleaseParams{BoardID: s.BoardID, Lease: s.Lease})
	}
	f := s.failureOf(ctx, outcome)
	backoff := min(pollEvery<<min(s.row.Failures, 10), maxBackoff)
	return s.db.TrackerFail(ctx, dbgen.TrackerFailParams{
		BoardID: s.BoardID, Lease: s.Lease, Problem: f.message, Limited: f.limited, Wait: cmp.Or(f.wait, backoff),
	})
}

func (t *Trackers) failureOf(ctx context.Context, err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		if f.cause != nil {
			t.options.Log.WarnContext(ctx, "cannot reach GitHub", "error", f.cause)
		}
		return f
	}
	if refusal, ok := postgres.Explain(err); ok {
		return &failure{message: refusal.Message}
	}
	t.options.Log.ErrorContext(ctx, "syncing failed", "error", err)
	return &failure{message: "Something went wrong on the server. The cause is in its log."}
}

// write changes the board, provided that this sync run still holds the lease.
func write[T any](ctx context.Context, s *syncRun, fn postgres.Func[T]) (T, error) {
	touches := postgres.Touches{Actor: s.row.ConnectedBy}.And("boards", s.BoardID)
	return postgres.Write(ctx, s.db, touches, func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		if err := s.renewLease(ctx, q); err != nil {
			return result, err
		}
		return fn(ctx, q)
	})
}

func (s *syncRun) exec(ctx context.Context, command postgres.Command) error {
	_, err := write(ctx, s, func(ctx context.Context, q *dbgen.Queries) (api.Nothing, error) {
		return api.Nothing{}, command(ctx, q)
	})
	return err
}

func (s *syncRun) renewLease(ctx context.Context, q *dbgen.Queries) error {
	return q.TrackerRenewLease(ctx, dbgen.TrackerRenewLeaseParams{BoardID: s.BoardID, Lease: s.Lease, TTL: leaseTTL})
}

func (s *syncRun) outOfTime() bool { return time.Now().After(s.until) }
