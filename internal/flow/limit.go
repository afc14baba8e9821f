package flow

import (
	"context"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

// Years of a very large board's history take seconds to read. Few such reads run at once,
// so that connections are always left for people who are opening boards.
var historyReads = limit.Bounds{
	Total: 2, PerClient: 1, Wait: 30 * time.Second, Busy: api.Busy("Too many charts are being worked out. Try again in a moment."),
}

func readHistory[T any](ctx context.Context, h handlers, fn postgres.Func[T]) (none T, _ error) {
	release, err := h.reads.Acquire(ctx, 1)
	if err != nil {
		return none, err
	}
	defer release()
	return postgres.ReadLong(ctx, h.db, fn)
}
