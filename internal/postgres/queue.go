package postgres

import (
	"slices"
	"time"
)

const (
	maxQueued = 1024 // writes waiting for one board, on one instance
	maxWait   = 10 * time.Second
	// Each write in a batch may need a savepoint, and past 64 of those PostgreSQL slows for everyone.
	maxBatch = 32
)

// submit queues w behind the other writes to the first of its boards, and waits for it.
func (db *DB) submit(w *write) error {
	boards := w.boards
	if len(boards) == 0 {
		db.commit(func() []*write { return []*write{w} }) // a new board, or a write that is about to be refused
		return <-w.done
	}

	db.mu.Lock()
	waiting, draining := db.queues[boards[0]]
	if len(waiting) >= maxQueued {
		db.mu.Unlock()
		return ErrBusy
	}
	db.queues[boards[0]] = append(waiting, w)
	db.mu.Unlock()

	if !draining {
		go db.drain(boards[0])
	}
	overdue := time.AfterFunc(maxWait-time.Since(w.queuedAt), func() { db.withdraw(boards[0], w) })
	defer overdue.Stop()
	return <-w.done
}

// withdraw turns w away if it is still waiting, however long the batch ahead of it may take.
func (db *DB) withdraw(board int64, w *write) {
	db.mu.Lock()
	defer db.mu.Unlock()
	if i := slices.Index(db.queues[board], w); i >= 0 {
		db.queues[board] = slices.Delete(db.queues[board], i, i+1)
		w.done <- ErrBusy
	}
}

func (db *DB) drain(board int64) {
	for !db.closeIfEmpty(board) {
		db.commit(func() []*write { return db.nextBatch(board) })
	}
}

func (db *DB) closeIfEmpty(board int64) bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	empty := len(db.queues[board]) == 0
	if empty {
		delete(db.queues, board)
	}
	return empty
}

// nextBatch takes the leading writes that can share a commit,
// whose flush to disk is most of what a write costs.
func (db *DB) nextBatch(board int64) []*write {
	db.mu.Lock()
	defer db.mu.Unlock()

	var batch []*write
	waiting := db.queues[board]
	for len(waiting) > 0 && len(batch) < maxBatch {
		w := waiting[0]
		if len(batch) > 0 && !w.canJoin(batch) {
			break
		}
		waiting = waiting[1:]
		if err := w.ctx.Err(); err != nil {
			w.done <- err
		} else {
			batch = append(batch, w)
		}
	}
	db.queues[board] = waiting
	return batch
}

// canJoin keeps two writes to one card apart, so that each gets a revision and a reply of its own.
func (w *write) canJoin(batch []*write) bool {
	return slices.Equal(w.boards, batch[0].boards) && !slices.ContainsFunc(batch, func(earlier *write) bool {
		return earlier.Last || earlier.ReadCommitted || w.ReadCommitted || w.sharesCardWith(earlier.Touches)
	})
}
