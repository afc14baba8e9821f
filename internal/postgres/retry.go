package postgres

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
)

const (
	maxRetries           = 10
	abortsBeforeRelaxing = 2
)

// transact runs fn in a transaction, and again while PostgreSQL aborts it for a conflict.
//
// Predicate locks cover whole pages, so writers on unrelated boards can abort a transaction every time. One that keeps
// being aborted stops using SERIALIZABLE. It has locked every board that it changes, so no other write can interfere.
func (w *writer) transact(ctx context.Context, fn func(*pipeline) error) error {
	aborts := 0
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: time.Millisecond, Multiplier: 1.5, RandomizationFactor: 1, MaxInterval: 50 * time.Millisecond,
	}
	_, err := backoff.Retry(ctx, func() (none struct{}, err error) {
		err = w.transactOnce(ctx, fn)
		if !isConflict(err) {
			return none, backoff.Permanent(err)
		}
		w.counted.retries.Add(1)
		if aborts++; aborts >= abortsBeforeRelaxing && w.isolation == pgx.Serializable && len(w.boards) > 0 {
			w.isolation = pgx.RepeatableRead
		}
		return none, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(1+maxRetries))
	return err
}
