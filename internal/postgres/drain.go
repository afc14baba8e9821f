package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
)

const (
	// After finding its boards locked, a queue pauses for up to this long, holding nothing.
	longestLockPause = 200 * time.Millisecond
	// How often a queue that stays locked out looks for a holder that has stalled.
	evictionInterval = time.Second
)

// await puts w in the shared queue or with the other writes to the same boards, and waits for its outcome.
func (db *DB) await(w *write, shared bool) error {
	q, ok := db.enqueue(w, shared)
	if !ok && shared {
		return errUnshared
	} else if !ok {
		return ErrBusy
	}
	select {
	case err := <-w.done:
		return err
	case <-time.After(time.Until(w.deadline)):
		if q.withdraw(w) {
			return ErrBusy
		}
		return <-w.done
	}
}

func (db *DB) enqueue(w *write, shared bool) (*queue, bool) {
	key, boards := sharedKey, w.boards
	switch {
	case shared:
		boards = nil
	case len(boards) == 0: // a new board, an account, or a write that is about to be refused
		key = fmt.Sprintf("%p", w)
	default:
		key = fmt.Sprint(boards)
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	q := db.queues[key]
	if q == nil {
		q = &queue{key: key, boards: boards}
		db.queues[key] = q
		go db.drain(q)
	}
	return q, q.add(w)
}

// drain commits a queue's writes until none is left.
func (db *DB) drain(q *queue) {
	pause, lockedOut := time.Duration(0), time.Duration(0)
	for !db.closeIfEmpty(q) {
		evict := lockedOut >= evictionInterval
		if evict {
			lockedOut = 0
		}
		if db.commitNext(q, evict) {
			pause, lockedOut = 0, 0
			continue
		}
		pause = min(2*pause+10*time.Millisecond, longestLockPause)
		lockedOut += pause
		time.Sleep(pause/2 + rand.N(pause/2)) //nolint:gosec // jitter
	}
}

func (db *DB) closeIfEmpty(q *queue) bool {
	db.mu.Lock()
	defer db.mu.Unlock()
	empty := q.length() == 0
	if empty {
		db.forgetQueue(q)
	}
	return empty
}

// forgetQueue needs db.mu.
func (db *DB) forgetQueue(q *queue) {
	if db.queues[q.key] == q {
		delete(db.queues, q.key)
	}
}

// commitNext runs one batch, or puts it back and returns false if its boards are locked. It takes the
// batch only once it has a connection, so the busier the pool, the more writes share a commit.
// No caller's context can cancel it, since that would fail the others.
func (db *DB) commitNext(q *queue, evict bool) (unlocked bool) {
	ctx, cancel := context.WithTimeout(context.Background(), commitTimeout)
	defer cancel()

	waiting, stopWaiting := q.clientContext(ctx)
	release, err := db.writeShares.Acquire(waiting, 1)
	stopWaiting()
	if err != nil {
		return true // the caller tries again, for whoever is waiting by now
	}
	defer release()

	conn, err := db.writes.Acquire(ctx)
	batch := q.takeBatch()
	if q.key == sharedKey {
		batch = db.withoutHeldUp(batch)
		defer time.AfterFunc(sharedPatience, func() { db.disband(q) }).Stop()
	}
	if err != nil {
		err = errors.Join(ErrBusy, err)
	} else {
		err = db.commit(ctx, conn.Conn(), batch)
		if errors.Is(err, errLocked) && evict {
			err = evictStalledHolders(ctx, conn.Conn(), q.boards)
		}
		conn.Release()
	}
	if q.key == sharedKey && mayUnshare(err, batch) {
		err = errUnshared
	} else if errors.Is(err, errLocked) {
		q.putBack(batch)
		return false
	}
	for _, w := range batch {
		// A refusal may rest on an earlier write in the batch, so it stands only if that committed.
		w.done <- cmp.Or(err, w.refusal)
	}
	return true
}
