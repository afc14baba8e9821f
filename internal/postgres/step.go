package postgres

import (
	"context"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/dbgen"
)

// A Step is one part of a write: a Command, a Statement, Items, or a Loader's Load.
type Step interface {
	run(ctx context.Context, tx *pipeline) error
}

func runSteps(ctx context.Context, tx *pipeline, steps []Step) error {
	for _, step := range steps {
		if err := step.run(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}

// A Command is Go code in a write. Each of its queries has run by the time it returns, at the cost of a round trip.
type Command func(ctx context.Context, q *dbgen.Queries) error

func (c Command) run(ctx context.Context, tx *pipeline) error { return c(ctx, dbgen.New(tx)) }

// Statement is a query with no result, as a step that costs no round trip: it is sent along with
// whatever follows it, even in another write. If it fails, its own write does.
//
//	postgres.Statement((*dbgen.Queries).CardMove, dbgen.CardMoveParams{…})
func Statement[Params any](query func(*dbgen.Queries, context.Context, Params) error, params Params) Step {
	return statement(func(ctx context.Context, q *dbgen.Queries) error { return query(q, ctx, params) })
}

type statement Command

func (s statement) run(ctx context.Context, tx *pipeline) error {
	return s(ctx, dbgen.New(recorder{tx}))
}

// A recorder gets the SQL and arguments out of a sqlc method, which has no other way to give them.
type recorder struct{ *pipeline }

func (r recorder) Exec(_ context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	r.queue(sql, args...)
	return pgconn.CommandTag{}, nil
}
