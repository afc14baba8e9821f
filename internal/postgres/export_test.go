package postgres

import (
	"context"
	"time"
)

const (
	MaxQueued       = maxQueued
	LongTransaction = longTransaction
)

// ExecPatiently queues a command that is not turned away for waiting too long.
func (db *DB) ExecPatiently(ctx context.Context, board int64, command Command) error {
	return db.submit(&write{ctx: ctx, boards: []int64{board}, steps: []Step{command}, queuedAt: time.Now().Add(time.Hour), done: make(chan error, 1)})
}
