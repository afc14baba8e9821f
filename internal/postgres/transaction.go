package postgres

import (
	"context"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

const maxRetries = 10

// A Func is the body of a transaction. One that writes may be run several times,
// so it must have no effect outside the database.
type Func[T any] func(ctx context.Context, q *dbgen.Queries) (T, error)

// Read runs fn in one read-only snapshot.
func Read[T any](ctx context.Context, db *DB, fn Func[T]) (result T, err error) {
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = pgx.BeginTxFunc(ctx, db.general, options, func(tx pgx.Tx) error {
		result, err = fn(ctx, dbgen.New(tx))
		return err
	})
	return result, err
}

// Build runs fn once, READ COMMITTED, to create a board of any size. Nobody else can see
// the board until the commit, so it needs no lock, and a long serializable transaction
// would make writers on other boards abort.
func Build[T any](ctx context.Context, db *DB, fn func(ctx context.Context, tx pgx.Tx) (T, error)) (result T, err error) {
	err = pgx.BeginTxFunc(ctx, db.general, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "SET LOCAL statement_timeout = 0; SET LOCAL laneway.importing = on"); err != nil {
			return err
		}
		result, err = fn(ctx, tx)
		return err
	})
	return result, err
}

// serializably runs fn in a transaction, and again while PostgreSQL aborts it for a conflict.
func serializably(ctx context.Context, conn *pgx.Conn, fn func(pgx.Tx) error) error {
	pauses := &backoff.ExponentialBackOff{
		InitialInterval: time.Millisecond, Multiplier: 2, RandomizationFactor: 1, MaxInterval: 200 * time.Millisecond,
	}
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := pgx.BeginTxFunc(ctx, conn, pgx.TxOptions{IsoLevel: pgx.Serializable}, fn)
		if err != nil && !isConflict(err) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxTries(1+maxRetries))
	return err
}
