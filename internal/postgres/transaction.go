package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

// A Func is the body of a transaction. One that writes may be run several times,
// so it must have no effect outside the database.
type Func[T any] func(ctx context.Context, q *dbgen.Queries) (T, error)

// Read runs fn in one read-only snapshot.
func Read[T any](ctx context.Context, db *DB, fn Func[T]) (result T, err error) {
	options := pgx.TxOptions{IsoLevel: pgx.RepeatableRead, AccessMode: pgx.ReadOnly}
	err = db.reads.transact(ctx, options, func(tx pgx.Tx) error {
		result, err = fn(ctx, dbgen.New(tx))
		return err
	})
	return result, err
}

// ReadLong is Read for what may go through a whole board, such as an export.
func ReadLong[T any](ctx context.Context, db *DB, fn Func[T]) (result T, err error) {
	release, err := db.longWork.Acquire(ctx, 1)
	if err != nil {
		return result, err
	}
	defer release()
	return Read(ctx, db, fn)
}

// The trigram indexes take new entries far faster in large, sorted chunks than a few at a time.
const buildSettings = `
	SET LOCAL statement_timeout = 0;
	SET LOCAL gin_pending_list_limit = '16MB';
	SET LOCAL work_mem = '64MB';
	SET LOCAL laneway.importing = on`

// Build runs fn once, READ COMMITTED, to create a board of any size. Nobody else can see
// the board until the commit, so it needs no lock, and a long serializable transaction
// would make writers on other boards abort.
func Build[T any](ctx context.Context, db *DB, fn func(ctx context.Context, tx pgx.Tx) (T, error)) (result T, err error) {
	key, steps := unspentKey(ctx), []Step{Reply(&result)}
	if key != nil {
		// Look for an earlier reply first, since a build is too much work to repeat only to roll it back.
		if err = key.recall(ctx, db.Queries, steps); !errors.Is(err, pgx.ErrNoRows) {
			return result, err
		}
	}
	release, err := db.longWork.Acquire(ctx, 1)
	if err != nil {
		return result, err
	}
	defer release()
	err = db.reads.transact(ctx, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, buildSettings); err != nil {
			return err
		}
		if result, err = fn(ctx, tx); err != nil || key == nil {
			return err
		}
		return key.store(ctx, dbgen.New(tx), result)
	})
	if key != nil {
		err = key.settle(ctx, db.Queries, steps, err)
	}
	return result, err
}
