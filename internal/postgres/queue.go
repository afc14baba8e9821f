package postgres

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/laneway/internal/limit"
)

const (
	maxQueued = 1024 // writes waiting for the same boards, on one instance
	maxWait   = 10 * time.Second
	// Each write in a batch may need a savepoint, and past 64 of those PostgreSQL slows for everyone.
	maxBatch = 32
)

// A queue holds the writes that need the same boards. Clients take turns in it: each write is
// given the round after its client's last, and rounds are served in order.
type queue struct {
	key    string
	boards []int64

	mu      sync.Mutex
	waiting []*write // by round, and then by arrival
	round   int      // of the last write that was taken
	// While the queue waits for a connection: the client that the wait is counted against, and how to cancel it.
	client    limit.Client
	interrupt context.CancelFunc
}

func (q *queue) add(w *write) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.waiting) >= maxQueued {
		return false
	}
	w.round = q.round + 1
	for _, earlier := range q.waiting {
		if earlier.client == w.client {
			w.round = max(w.round, earlier.round+1)
		}
	}
	place, _ := slices.BinarySearchFunc(q.waiting, w.round+1, func(other *write, round int) int { return other.round - round })
	q.waiting = slices.Insert(q.waiting, place, w)

	if q.interrupt != nil && w.client != q.client {
		q.interrupt()
	}
	return true
}

// withdraw returns false if w is no longer waiting.
func (q *queue) withdraw(w *write) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	i := slices.Index(q.waiting, w)
	if i >= 0 {
		q.waiting = slices.Delete(q.waiting, i, i+1)
	}
	return i >= 0
}

func (q *queue) length() int {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.waiting)
}

// clientContext names the client that the next connection is counted against. Writes of several clients are counted
// against the board, so that nobody waits because another has used up their share on other boards. For the same reason,
// the context of a single client is cancelled when another arrives.
func (q *queue) clientContext(ctx context.Context) (context.Context, context.CancelFunc) {
	q.mu.Lock()
	defer q.mu.Unlock()
	ctx, cancel := context.WithCancel(ctx)
	if len(q.waiting) > 0 && !slices.ContainsFunc(q.waiting, func(w *write) bool { return w.client != q.waiting[0].client }) {
		q.client, q.interrupt = q.waiting[0].client, cancel
	} else {
		q.client, q.interrupt = limit.Board(slices.Max(append([]int64{0}, q.boards...))), nil
	}
	return limit.WithClient(ctx, q.client), cancel
}

// takeBatch takes the leading writes that can share a commit, whose flush to disk is most of what a write costs.
func (q *queue) takeBatch() (batch []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for len(q.waiting) > 0 && len(batch) < maxBatch && q.waiting[0].canJoin(batch) {
		w := q.waiting[0]
		q.waiting, q.round = slices.Delete(q.waiting, 0, 1), w.round
		if err := w.ctx.Err(); err != nil {
			w.done <- err
		} else {
			batch = append(batch, w)
		}
	}
	return batch
}

func (q *queue) takeAll() (all []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	all, q.waiting = q.waiting, nil
	return all
}

// putBack returns a batch to the head of the queue, but for the writes whose time ran out while it was away.
func (q *queue) putBack(batch []*write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, w := range slices.Backward(batch) {
		if time.Now().Before(w.deadline) {
			q.waiting = slices.Insert(q.waiting, 0, w)
		} else {
			w.done <- ErrBusy
		}
	}
}

// canJoin keeps two writes to one card apart, so that each gets a revision and a reply of its own.
func (w *write) canJoin(batch []*write) bool {
	return !slices.ContainsFunc(batch, func(earlier *write) bool {
		return earlier.Last || earlier.ReadCommitted || w.ReadCommitted || w.sharesCardWith(earlier.Touches)
	})
}
