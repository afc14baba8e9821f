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
)

// A writer is a connection that holds its boards' locks.
type writer struct {
	conn   *pgx.Conn
	aborts int
}

// serializably runs fn in a transaction, and again while PostgreSQL aborts it for a conflict.
func (w *writer) serializably(ctx context.Context, fn func(pgx.Tx) error) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: time.Millisecond, Multiplier: 1.5, RandomizationFactor: 1, MaxInterval: 50 * time.Millisecond,
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		err = pgx.BeginTxFunc(ctx, w.conn, pgx.TxOptions{IsoLevel: pgx.Serializable}, fn)
		if !isConflict(err) {
			return none, backoff.Permanent(err)
		}
		if w.aborts++; w.aborts == abortsBeforeGoingAlone {
			if err := dbgen.New(w.conn).LocksTakeAlone(ctx); err != nil {
				return none, backoff.Permanent(err)
			}
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(1+maxRetries))
	return err
}
