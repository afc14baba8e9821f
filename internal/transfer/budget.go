package transfer

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"

	"example.com/laneway/internal/api"
)

const (
	longestWait = 5 * time.Second
	// An import holds its board in memory, where a file of very short rows grows some two hundred times.
	// Files that run at once come to at most this many bytes, and a larger one runs alone.
	sharedFileBytes = 1 << 20
	busyImporting   = "Other imports are running. Try again in a moment."
)

// A budget admits imports by their size, and by their number, since each holds a connection for long.
type budget struct {
	turns api.Turns
	bytes *semaphore.Weighted
}

func newBudget(atOnce int) budget {
	return budget{api.NewTurns(atOnce, longestWait), semaphore.NewWeighted(sharedFileBytes)}
}

func (b budget) take(ctx context.Context, size int64) (release func(), err error) {
	endTurn, err := b.turns.Take(ctx, busyImporting)
	if err != nil {
		return nil, err
	}
	size = min(size, sharedFileBytes)
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()
	if b.bytes.Acquire(ctx, size) != nil {
		endTurn()
		return nil, api.Busy(busyImporting)
	}
	lift := func() {}
	if size == sharedFileBytes { // so no other import is running
		lift = LimitMemory()
	}
	return func() { lift(); b.bytes.Release(size); endTurn() }, nil
}
