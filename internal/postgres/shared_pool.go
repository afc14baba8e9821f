package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/laneway/internal/limit"
)

// A sharedPool lends part of a pool's connections, fairly between the clients that contexts name.
// Code that holds one must not ask for a second, since its own client's share may be used up.
type sharedPool struct {
	pool   *pgxpool.Pool
	shares *limit.Semaphore
}

func (p sharedPool) use(ctx context.Context, fn func() error) error {
	release, err := p.shares.Acquire(ctx, 1)
	if err != nil {
		return err
	}
	defer release()
	return fn()
}

func (p sharedPool) transact(ctx context.Context, options pgx.TxOptions, fn func(pgx.Tx) error) error {
	return p.use(ctx, func() error { return pgx.BeginTxFunc(ctx, p.pool, options, fn) })
}

func (p sharedPool) Exec(ctx context.Context, sql string, args ...any) (tag pgconn.CommandTag, err error) {
	err = p.use(ctx, func() error {
		tag, err = p.pool.Exec(ctx, sql, args...)
		return err
	})
	return tag, err
}

func (p sharedPool) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	return scanner(func(into ...any) error {
		return p.use(ctx, func() error { return p.pool.QueryRow(ctx, sql, args...).Scan(into...) })
	})
}

func (p sharedPool) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	release, err := p.shares.Acquire(ctx, 1)
	if err != nil {
		return nil, err
	}
	rows, err := p.pool.Query(ctx, sql, args...) //nolint:sqlclosecheck // the caller closes them
	if err != nil {
		release()
		return nil, err
	}
	return closingRows{rows, release}, nil
}

func (sharedPool) CopyFrom(context.Context, pgx.Identifier, []string, pgx.CopyFromSource) (int64, error) {
	return 0, errors.New("COPY needs a transaction")
}
