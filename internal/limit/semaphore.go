package limit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

var (
	// ErrBusy means that there was no room, or that none came in time.
	ErrBusy = errors.New("no room is left")
	// ErrOverShare is the ErrBusy of a client who already has as much as one may have.
	ErrOverShare = fmt.Errorf("%w in this client's share", ErrBusy)
)

// Bounds are a Semaphore's limits. Total is required, and the rest are unbounded when zero.
type Bounds struct {
	Total     int
	PerClient int
	// Waiting is how many may wait. Past it, the client with the most requests waiting loses their latest.
	Waiting int
	Wait    time.Duration
	// Busy is what Acquire returns in place of ErrBusy.
	Busy error
}

// A Semaphore bounds the use of something, in all and for each client, and shares it fairly.
// Room that comes free goes to the waiting client who holds least and, among equals, to the one
// whose turn came first. So a client's backlog waits behind everyone else's requests.
//
// A request larger than a bound fits when nothing else is held, so none is too large ever to run.
type Semaphore struct {
	bounds Bounds

	mu      sync.Mutex
	total   int
	held    map[Client]int
	queues  []*queue // in turn: a client who is served goes to the back
	waiting int
}

// A queue is one client's requests, oldest first. It is never empty.
type queue struct {
	client  Client
	waiters []*waiter
}

type waiter struct {
	amount  int
	outcome chan error
}

func NewSemaphore(bounds Bounds) *Semaphore {
	bounds.PerClient = cmp.Or(bounds.PerClient, bounds.Total)
	bounds.Busy = cmp.Or(bounds.Busy, ErrBusy)
	return &Semaphore{bounds: bounds, held: map[Client]int{}}
}

// Acquire waits for room for the client of ctx. Calling release more than once does no harm.
func (s *Semaphore) Acquire(ctx context.Context, amount int) (release func(), err error) {
	client, w := ClientOf(ctx), &waiter{amount: amount, outcome: make(chan error, 1)}
	own := s.join(client, w)

	var overdue <-chan time.Time
	if s.bounds.Wait > 0 && len(w.outcome) == 0 {
		overdue = time.After(s.bounds.Wait)
	}
	select {
	case err = <-w.outcome:
	case <-overdue:
		err = s.withdraw(own, w, s.bounds.Busy)
	case <-ctx.Done():
		err = s.withdraw(own, w, ctx.Err())
	}
	if err != nil {
		return nil, err
	}
	return (&Claim{semaphore: s, client: client, amount: amount}).Release, nil
}

// Usage returns the amount that is held, and how many requests wait.
func (s *Semaphore) Usage() (held, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.total, s.waiting
}

func (s *Semaphore) join(client Client, w *waiter) *queue {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.queues, func(q *queue) bool { return q.client == client })
	if i < 0 {
		i, s.queues = len(s.queues), append(s.queues, &queue{client: client})
	}
	own := s.queues[i]
	own.waiters = append(own.waiters, w)
	s.waiting++
	s.serve()

	if s.bounds.Waiting > 0 && s.waiting > s.bounds.Waiting {
		longest := own
		for _, q := range s.queues {
			if len(q.waiters) > len(longest.waiters) {
				longest = q
			}
		}
		s.settle(longest, len(longest.waiters)-1, s.bounds.Busy)
	}
	return own
}

// withdraw returns reason, unless w has been settled meanwhile.
func (s *Semaphore) withdraw(own *queue, w *waiter, reason error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(own.waiters, w); i >= 0 {
		s.settle(own, i, reason)
		s.serve() // a large request may have kept smaller ones waiting
	}
	return <-w.outcome
}

// The methods below need the lock.

// serve stops at the first request that does not fit, or small ones could starve a large one.
func (s *Semaphore) serve() {
	for q := s.next(); q != nil && fits(s.total, q.waiters[0].amount, s.bounds.Total); q = s.next() {
		s.add(q.client, q.waiters[0].amount)
		s.remove(q)
		s.queues = append(s.queues, q)
		s.settle(q, 0, nil)
	}
}

// next returns the client to serve next, of those whose own share has room.
func (s *Semaphore) next() (best *queue) {
	for _, q := range s.queues {
		held := s.held[q.client]
		if fits(held, q.waiters[0].amount, s.bounds.PerClient) && (best == nil || held < s.held[best.client]) {
			best = q
		}
	}
	return best
}

func (s *Semaphore) settle(q *queue, i int, outcome error) {
	q.waiters[i].outcome <- outcome
	s.waiting--
	if q.waiters = slices.Delete(q.waiters, i, i+1); len(q.waiters) == 0 {
		s.remove(q)
	}
}

func (s *Semaphore) remove(q *queue) {
	s.queues = slices.DeleteFunc(s.queues, func(other *queue) bool { return other == q })
}

func (s *Semaphore) add(client Client, amount int) {
	s.total += amount
	if s.held[client] += amount; s.held[client] == 0 {
		delete(s.held, client)
	}
}

func fits(held, amount, bound int) bool { return held == 0 || held+amount <= bound }
