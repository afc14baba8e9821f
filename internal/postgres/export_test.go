package postgres

import (
	"context"
	"time"
)

const MaxQueued = maxQueued

// ExecPatiently queues a command that is not turned away for waiting too long.
func (db *DB) ExecPatiently(ctx context.Context, board int64, command Command) error {
	w := newWrite(ctx, Touches{}, []int64{board}, []Step{command})
	w.deadline = time.Now().Add(time.Hour)
	return db.submit(w)
}

func (db *DB) LongWorkWaiting() int {
	_, waiting := db.longWork.Usage()
	return waiting
}
