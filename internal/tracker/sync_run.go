package tracker

import (
	"cmp"
	"context"
	"crypto/sha256"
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

// A syncRun syncs one board once: it reads what changed in the repository, and then writes
// what changed here. It can die at any point, since each step commits what the next relies on.
type syncRun struct {
	*Trackers
	claim

	row        dbgen.TrackerBeginRow
	repository *repository
	provider   provider
	tokenHash  []byte
	until      time.Time
	syncedRev  int64
	rest       time.Duration // that the token needs, after errPaced

	issues, comments, pulls bookmark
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
	s.repository = &repository{Provider: row.Provider, ServerURL: row.ServerURL, Host: row.Host, ID: row.RepositoryID, Name: row.Repository}
	return s, errors.Join(json.Unmarshal(row.Bookmark, &s.issues), json.Unmarshal(row.CommentBookmark, &s.comments), json.Unmarshal(row.PullBookmark, &s.pulls))
}

func (s *syncRun) pullAndPush(ctx context.Context) error {
	if err := s.renewLease(ctx, s.db.Queries); err != nil {
		return err
	}
	token, err := s.openToken(s.BoardID, s.repository, s.row.SealedToken)
	if err != nil {
		return err
	}
	hash := sha256.Sum256([]byte(token))
	s.tokenHash = hash[:]
	if s.provider, err = s.repository.kind().open(s.Trackers, s.repository, token); err != nil {
		return err
	}

	issues, polls := s.row.SyncIssues, s.row.Polls
	for _, step := range []struct {
		wanted bool
		run    func(context.Context) error
	}{
		{issues && polls, s.adoptLinks},
		{issues && polls, s.pullIssues},
		{issues && polls, s.retryWaiting},
		{s.row.SyncComments && polls, s.pullComments},
		{s.row.PullRequests && polls, s.pullPullRequests},
		// The revision comes before the board is looked at, so that a change that is missed makes the tracker due again.
		{issues, s.noteRevision},
		{issues, s.adoptLinks},
		{issues, s.push},
	} {
		if !step.wanted {
			continue
		}
		if err := step.run(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (s *syncRun) noteRevision(ctx context.Context) (err error) {
	s.syncedRev, err = s.db.TrackerBoardRev(ctx, s.BoardID)
	return err
}

func (s *syncRun) finish(ctx context.Context, outcome error) error {
	success := dbgen.TrackerSucceedParams{BoardID: s.BoardID, Lease: s.Lease, SyncedRev: s.syncedRev, Polled: s.row.Polls}
	switch {
	case errors.Is(outcome, errUnfinished):
		return s.db.TrackerRelease(ctx, dbgen.TrackerReleaseParams{BoardID: s.BoardID, Lease: s.Lease})
	case errors.Is(outcome, errPaced):
		success.SyncedRev, success.Pause = -1, s.rest
		fallthrough
	case outcome == nil:
		return s.conclude(ctx, "", func(ctx context.Context, q *dbgen.Queries) error { return q.TrackerSucceed(ctx, success) })
	}
	f := s.failureOf(ctx, s.repository, outcome)
	backoff := min(pollEvery<<min(s.row.Failures, 10), maxBackoff)
	return s.conclude(ctx, f.message, func(ctx context.Context, q *dbgen.Queries) error {
		return q.TrackerFail(ctx, dbgen.TrackerFailParams{
			BoardID: s.BoardID, Lease: s.Lease, Problem: f.message, Limited: f.limited, Wait: cmp.Or(f.wait, backoff),
		})
	})
}

// conclude takes the write path only if the problem has changed, since the board shows that.
func (s *syncRun) conclude(ctx context.Context, problem string, command postgres.Command) error {
	if problem == s.row.Problem {
		return command(ctx, s.db.Queries)
	}
	return postgres.Exec(ctx, s.db, s.touches(), command)
}

func (s *syncRun) touches() postgres.Touches {
	return postgres.Touches{Actor: s.row.ConnectedBy}.And("boards", s.BoardID)
}

func (t *Trackers) failureOf(ctx context.Context, r *repository, err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		if f.cause != nil {
			t.options.Log.WarnContext(ctx, "cannot reach "+r.providerName(), "error", f.cause)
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
	return postgres.Write(ctx, s.db, s.touches(), func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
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
