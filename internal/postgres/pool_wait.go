package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

const longestPoolWait = 10 * time.Second

// poolWait bounds the wait for a connection, but not the query that follows. pgxpool has no
// setting for that, but it waits under the context that its tracer returns.
type poolWait struct{}

type poolWaitContext struct {
	context.Context

	cancel context.CancelFunc
}

func (poolWait) TraceAcquireStart(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireStartData) context.Context {
	ctx, cancel := context.WithTimeout(ctx, longestPoolWait) //nolint:gosec // TraceAcquireEnd cancels it
	return poolWaitContext{ctx, cancel}
}

func (poolWait) TraceAcquireEnd(ctx context.Context, _ *pgxpool.Pool, _ pgxpool.TraceAcquireEndData) {
	ctx.(poolWaitContext).cancel()
}

func (poolWait) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}

func (poolWait) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}
