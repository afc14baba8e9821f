package postgres

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

const (
	maxRetries = 10
	// Losing this often means a crowd, in which more of the same could lose every time.
	abortsBeforeGoingAlone = 3
	// Nobody should be kept waiting for a transaction that takes longer than this.
	longTransaction = 500 * time.Millisecond
)

// transact runs fn in a transaction, and again while PostgreSQL aborts it for a conflict.
func (w *writer) transact(ctx context.Context, fn func(*pipeline) error) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: time.Millisecond, Multiplier: 1.5, RandomizationFactor: 1, MaxInterval: 50 * time.Millisecond,
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		began := time.Now()
		err = w.transactOnce(ctx, fn)
		if !isConflict(err) {
			return none, backoff.Permanent(err)
		}
		w.counted.retries.Add(1)
		if failure := w.avoidStarving(ctx, time.Since(began)); failure != nil {
			return none, backoff.Permanent(failure)
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(1+maxRetries))
	return err
}

// avoidStarving follows an abort. Predicate locks cover whole pages, so writers on unrelated
// boards can abort a transaction every time. A short one soon waits to run alone. A long one,
// such as deleting a large board, would hold everyone up that way, so it gives up predicate
// locks instead: it has locked every board that it changes, and no other instance writes there.
func (w *writer) avoidStarving(ctx context.Context, lasted time.Duration) (err error) {
	w.aborts++
	switch {
	case lasted > longTransaction && len(w.boards) > 0 && w.aborts > 1: // the first attempt's time includes its wait for the locks
		w.isolation = pgx.RepeatableRead
	case w.aborts >= abortsBeforeGoingAlone && !w.alone:
		w.alone, err = dbgen.New(w.conn).LocksTakeAlone(ctx)
	}
	return err
}
