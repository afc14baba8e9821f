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

// CommitTogether runs commands, each for its board, as one batch of the shared queue would.
func (db *DB) CommitTogether(ctx context.Context, commands map[int64]Command) map[int64]error {
	q := &queue{key: sharedKey}
	writes := map[int64]*write{}
	for board, command := range commands {
		writes[board] = newWrite(ctx, Touches{Brief: true}, []int64{board}, []Step{command})
		q.add(writes[board])
	}
	db.commitNext(q, false)
	outcomes := map[int64]error{}
	for board, w := range writes {
		outcomes[board] = <-w.done
	}
	return outcomes
}

var ErrUnshared = errUnshared
