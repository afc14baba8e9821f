package flow

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/postgres"
)

// A very large board's history takes seconds to read. Such reads take turns,
// so that most of the pool is always free for people who are opening boards.
const (
	turnsAtOnce = 3
	longestWait = 20 * time.Second
)

func readInTurn[T any](ctx context.Context, h handlers, fn postgres.Func[T]) (none T, _ error) {
	select {
	case h.turns <- struct{}{}:
		defer func() { <-h.turns }()
		return postgres.Read(ctx, h.db, fn)
	case <-time.After(longestWait):
		return none, api.Busy("Too many charts are being worked out. Try again in a moment.")
	case <-ctx.Done():
		return none, ctx.Err()
	}
}
