package postgres

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// A Scope keeps a user to some of their boards. The view board_access hides the others, so no query has to know of it.
type Scope struct {
	UserID   int64
	BoardIDs []int64
}

type scopeKey struct{}

// WithScope applies a scope to every read and write that is made with the context.
func WithScope(ctx context.Context, scope Scope) context.Context {
	return context.WithValue(ctx, scopeKey{}, &scope)
}

func scopeOf(ctx context.Context) *Scope {
	scope, _ := ctx.Value(scopeKey{}).(*Scope)
	return scope
}

const (
	setScope   = "SELECT set_config('laneway.scope_user', $1::bigint::text, $3), set_config('laneway.scope_boards', $2::bigint[]::text, $3)"
	clearScope = "SELECT set_config('laneway.scope_user', '', $1)"
)

// applyScope gives a connection the scope of whoever takes it from the pool. It costs nothing while nobody has one.
func applyScope(ctx context.Context, conn *pgx.Conn) (usable bool, err error) {
	const key = "scope"
	data, scope := conn.PgConn().CustomData(), scopeOf(ctx)
	switch current, _ := data[key].(*Scope); scope {
	case current:
		return true, nil
	case nil:
		_, err = conn.Exec(ctx, clearScope, false)
	default:
		_, err = conn.Exec(ctx, setScope, scope.UserID, scope.BoardIDs, false)
	}
	data[key] = scope
	return err == nil, err
}

// within applies a scope to one part of a transaction, which other people's writes share.
func (p *pipeline) within(scope *Scope, fn func() error) error {
	if scope != nil {
		p.queue(setScope, scope.UserID, scope.BoardIDs, true)
		defer p.queue(clearScope, true)
	}
	return fn()
}
