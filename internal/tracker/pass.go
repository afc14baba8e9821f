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
	passLength = jobs.Timeout / 2
)

// errUnfinished ends a pass that has had its turn. The next one goes on from there.
var errUnfinished = errors.New("there is more to do")

// A pass is one turn at syncing a board: it reads what changed on GitHub, and then writes
// what changed here. It can die at any point, since each step commits what the next relies on.
type pass struct {
	*Trackers
	claim

	row       dbgen.TrackerBeginRow
	github    *repository
	bookmark  bookmark
	until     time.Time
	syncedRev int64
}

func (t *Trackers) sync(ctx context.Context, c claim) error {
	p, err := t.begin(ctx, c)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil // the lease has passed to another job, or the board was disconnected
	}
	if err != nil {
		return err
	}
	err = p.run(ctx)
	if ctx.Err() != nil {
		err = errUnfinished
	}
	return p.finish(context.WithoutCancel(ctx), err)
}

func (t *Trackers) begin(ctx context.Context, c claim) (*pass, error) {
	row, err := t.db.TrackerBegin(ctx, dbgen.TrackerBeginParams{BoardID: c.BoardID, Lease: c.Lease, PollEvery: pollEvery})
	if err != nil {
		return nil, err
	}
	p := &pass{Trackers: t, claim: c, row: row, until: time.Now().Add(passLength)}
	return p, json.Unmarshal(row.Bookmark, &p.bookmark)
}

func (p *pass) run(ctx context.Context) error {
	if err := p.hold(ctx, p.db.Queries); err != nil {
		return err
	}
	token, err := p.openToken(p.BoardID, p.row.SealedToken)
	if err != nil {
		return err
	}
	if p.github, err = p.repository(token, p.row.RepositoryID, p.row.Repository); err != nil {
		return err
	}
	if p.row.Polls {
		if err := p.pull(ctx); err != nil {
			return err
		}
		if err := p.retryWaiting(ctx); err != nil {
			return err
		}
	}
	return p.push(ctx)
}

func (p *pass) finish(ctx context.Context, outcome error) error {
	switch {
	case outcome == nil:
		return p.db.TrackerSucceed(ctx, dbgen.TrackerSucceedParams{BoardID: p.BoardID, Lease: p.Lease, SyncedRev: p.syncedRev, Polled: p.row.Polls})
	case errors.Is(outcome, errUnfinished):
		return p.db.TrackerRelease(ctx, dbgen.TrackerReleaseParams{BoardID: p.BoardID, Lease: p.Lease})
	}
	f := p.failureOf(ctx, outcome)
	backoff := min(pollEvery<<min(p.row.Failures, 10), maxBackoff)
	return p.db.TrackerFail(ctx, dbgen.TrackerFailParams{
		BoardID: p.BoardID, Lease: p.Lease, Problem: f.message, Limited: f.limited, Wait: cmp.Or(f.wait, backoff),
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

// write changes the board, provided that this pass still holds the lease.
func write[T any](ctx context.Context, p *pass, fn postgres.Func[T]) (T, error) {
	touches := postgres.Touches{Actor: p.row.ConnectedBy}.And("boards", p.BoardID)
	return postgres.Write(ctx, p.db, touches, func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		if err := p.hold(ctx, q); err != nil {
			return result, err
		}
		return fn(ctx, q)
	})
}

func (p *pass) exec(ctx context.Context, command postgres.Command) error {
	_, err := write(ctx, p, func(ctx context.Context, q *dbgen.Queries) (api.Nothing, error) {
		return api.Nothing{}, command(ctx, q)
	})
	return err
}

func (p *pass) hold(ctx context.Context, q *dbgen.Queries) error {
	return q.TrackerHold(ctx, dbgen.TrackerHoldParams{BoardID: p.BoardID, Lease: p.Lease, TTL: leaseTTL})
}

func (p *pass) outOfTime() bool { return time.Now().After(p.until) }
