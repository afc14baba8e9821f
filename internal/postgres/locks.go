package postgres

import (
	"context"
	"fmt"
	"time"

	"example.com/laneway/internal/dbgen"
)

// longestSilence is far more than an instance needs between two statements of a write.
const longestSilence = 10 * time.Second

// takeLocks, if it waits in vain, frees the boards from any instance that has stalled, for the next attempt.
func takeLocks(ctx context.Context, q *dbgen.Queries, boards []int64) error {
	err := q.LocksTake(ctx, boards)
	if sqlState(err) != lockTimeout {
		return err
	}
	evicted, failure := q.LocksEvict(ctx, dbgen.LocksEvictParams{BoardIDs: boards, Silence: longestSilence})
	switch {
	case failure != nil:
		return fmt.Errorf("%w; look for stalled holders: %w", err, failure)
	case evicted > 0:
		return fmt.Errorf("%w; ended %d stalled sessions that held boards %v", err, evicted, boards)
	}
	return err
}
