package flow

import (
	"context"
	"time"

	"example.com/laneway/internal/postgres"
)

// A very large board's history takes seconds to read. Such reads take turns,
// so that most of the pool is always free for people who are opening boards.
const (
	turnsAtOnce = 3
	longestWait = 20 * time.Second
)

func readInTurn[T any](ctx context.Context, h handlers, fn postgres.Func[T]) (none T, _ error) {
	release, err := h.turns.Take(ctx, "Too many charts are being worked out. Try again in a moment.")
	if err != nil {
		return none, err
	}
	defer release()
	return postgres.Read(ctx, h.db, fn)
}
