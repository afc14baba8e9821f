package postgres

import (
	"errors"
	"slices"
	"time"
)

// Brief writes wait in one queue, whatever their boards, so that quiet boards share commits as a busy one's writes do.
// It is only a shortcut. At any sign of a delay its writes leave for their boards' own queues, where one board cannot
// hold up another.

const (
	sharedKey = "shared"
	// After a shared commit has run for this long, nobody waits for it.
	sharedPatience = 100 * time.Millisecond
	// A statement for several boards gives up, and does not keep them all locked.
	sharedTimeout = "SET LOCAL statement_timeout = '250ms'"
)

// errUnshared sends a write that has not been made to its boards' own queue.
var errUnshared = errors.New("the write must wait in its own queue")

// submit queues w, and waits for its outcome.
func (db *DB) submit(w *write) error {
	if w.Brief && len(w.boards) > 0 {
		if db.isHeldUp(w) {
			return db.await(w, false)
		}
		if err := db.await(w, true); !errors.Is(err, errUnshared) {
			return err
		}
	}
	db.holdUp(w.boards, 1)
	defer db.holdUp(w.boards, -1)
	return db.await(w, false)
}

// holdUp counts the writes that may keep a board for long, or have found it kept.
func (db *DB) holdUp(boards []int64, change int) {
	db.mu.Lock()
	defer db.mu.Unlock()
	for _, board := range boards {
		if db.heldUp[board] += change; db.heldUp[board] == 0 {
			delete(db.heldUp, board)
		}
	}
}

func (db *DB) isHeldUp(w *write) bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	return slices.ContainsFunc(w.boards, func(board int64) bool { return db.heldUp[board] > 0 })
}

// withoutHeldUp sends away the writes whose boards were held up while they waited.
func (db *DB) withoutHeldUp(batch []*write) []*write {
	return slices.DeleteFunc(batch, func(w *write) bool {
		held := db.isHeldUp(w)
		if held {
			w.done <- errUnshared
		}
		return held
	})
}

// disband sends the waiting writes away, and closes the queue, so that later ones start another.
func (db *DB) disband(q *queue) {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.forgetQueue(q)
	for _, w := range q.takeAll() {
		w.done <- errUnshared
	}
}

// mayUnshare reports that a batch surely did not commit, and that some of its writes might without the rest.
func mayUnshare(err error, batch []*write) bool {
	const statementTimeout = "57014"
	code := sqlState(err)
	return errors.Is(err, errLocked) || spansBoards(batch) && code != "" &&
		(code == statementTimeout || code == lockTimeout || isConflict(err) || !isTransient(err))
}

func spansBoards(batch []*write) bool {
	return slices.ContainsFunc(batch, func(w *write) bool { return !slices.Equal(w.boards, batch[0].boards) })
}

// boardsOf gives them in locking order.
func boardsOf(batch []*write) (boards []int64) {
	for _, w := range batch {
		boards = append(boards, w.boards...)
	}
	slices.Sort(boards)
	return slices.Compact(boards)
}
