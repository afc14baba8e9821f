package postgres

import (
	"cmp"
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/dbgen"
)

const (
	maxRetries = 10
	// Losing this often means a crowd, in which more of the same could lose every time.
	abortsBeforeGoingAlone = 3
	// Nobody should be kept waiting for a transaction that takes longer than this.
	longTransaction = 500 * time.Millisecond
)

// A writer is a connection that holds its boards' locks.
type writer struct {
	conn      *pgx.Conn
	boards    []int64
	counted   *counters
	isolation pgx.TxIsoLevel
	aborts    int
	alone     bool
	unlocked  bool
}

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

// transactOnce gives up the locks in the round trip that commits, and keeps them if it does not.
func (w *writer) transactOnce(ctx context.Context, fn func(*pipeline) error) error {
	tx := &pipeline{conn: w.conn}
	tx.hold("BEGIN ISOLATION LEVEL " + string(w.isolation))
	err := fn(tx)
	committed := false
	if err == nil {
		tx.hold("COMMIT").Exec(func(pgconn.CommandTag) error {
			committed = true
			return nil
		})
		_ = dbgen.New(tx).LocksRelease(ctx) // held, like the commit
	}
	// A statement that fn left held came before fn's own error, and may be the check of a role.
	err = cmp.Or(tx.flush(ctx), err)

	if committed {
		w.counted.commits.Add(1)
		w.unlocked = err == nil
		return nil
	}
	if w.conn.PgConn().TxStatus() != 'I' {
		if _, failure := w.conn.Exec(ctx, "ROLLBACK"); failure != nil {
			_ = w.conn.Close(ctx)
		}
	}
	return err
}

// avoidStarving follows an abort. Predicate locks cover whole pages, so writers on unrelated
// boards can abort a transaction every time. A short one soon waits to run alone. A long one,
// such as deleting a large board, would hold everyone up that way, so it gives up predicate
// locks instead: it has locked every board that it changes, and no other instance writes there.
func (w *writer) avoidStarving(ctx context.Context, lasted time.Duration) (err error) {
	w.aborts++
	switch {
	case lasted > longTransaction && len(w.boards) > 0:
		w.isolation = pgx.RepeatableRead
	case w.aborts >= abortsBeforeGoingAlone && !w.alone:
		w.alone, err = dbgen.New(w.conn).LocksTakeAlone(ctx)
	}
	return err
}
