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

type Bounds struct {
	Total     int
	PerClient int           // zero allows one client the total
	Wait      time.Duration // the longest that Acquire waits; zero leaves that to its context
}

// A Semaphore bounds the use of something, in all and for each client, and shares it fairly.
// Room that comes free goes to the waiting client who holds least and, among equals, to the one
// served longest ago. So a client's backlog waits behind everyone else's requests.
//
// A request larger than a bound fits when nothing else is held, so none is too large ever to run.
type Semaphore struct {
	bounds Bounds

	mu     sync.Mutex
	held   int
	clock  int64 // orders arrivals and grants
	shares map[Client]*share
	queued []*share // those with waiters
}

// A share is what one client holds and waits for. It exists only while there is either.
type share struct {
	client   Client
	held     int
	servedAt int64
	waiters  []*waiter // first come, first served
}

type waiter struct {
	amount  int
	granted chan struct{}
}

func NewSemaphore(bounds Bounds) *Semaphore {
	bounds.PerClient = cmp.Or(bounds.PerClient, bounds.Total)
	return &Semaphore{bounds: bounds, shares: map[Client]*share{}}
}

// Acquire waits for room for the client of ctx. Calling release more than once does no harm.
func (s *Semaphore) Acquire(ctx context.Context, amount int) (release func(), err error) {
	w := &waiter{amount: amount, granted: make(chan struct{})}
	s.mu.Lock()
	own := s.shareOf(ClientOf(ctx))
	if own.waiters = append(own.waiters, w); len(own.waiters) == 1 {
		s.queued = append(s.queued, own)
	}
	s.serve()
	s.mu.Unlock()

	if err = s.await(ctx, w); err != nil && s.withdraw(own, w) {
		return nil, err
	}
	return s.releaser(own, amount), nil
}

// TryAcquire is Acquire that never waits.
func (s *Semaphore) TryAcquire(client Client, amount int) (release func(), err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	own := s.shareOf(client)
	switch {
	case !fits(own.held, amount, s.bounds.PerClient):
		return nil, ErrOverShare
	case !fits(s.held, amount, s.bounds.Total) || s.next() != nil:
		s.forgetIfIdle(own)
		return nil, ErrBusy
	}
	s.grant(own, amount)
	return s.releaser(own, amount), nil
}

// Usage returns the amount that is held, and how many requests wait.
func (s *Semaphore) Usage() (held, waiting int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, own := range s.queued {
		waiting += len(own.waiters)
	}
	return s.held, waiting
}

func (s *Semaphore) await(ctx context.Context, w *waiter) error {
	var overdue <-chan time.Time
	if s.bounds.Wait > 0 {
		overdue = time.After(s.bounds.Wait)
	}
	select {
	case <-w.granted:
		return nil
	case <-overdue:
		return ErrBusy
	case <-ctx.Done():
		return ctx.Err()
	}
}

// withdraw returns false if w has been granted meanwhile.
func (s *Semaphore) withdraw(own *share, w *waiter) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.Index(own.waiters, w)
	if i < 0 {
		return false
	}
	s.dequeue(own, i)
	s.forgetIfIdle(own)
	s.serve() // a large request may have kept smaller ones waiting
	return true
}

func (s *Semaphore) releaser(own *share, amount int) func() {
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.held -= amount
		own.held -= amount
		s.forgetIfIdle(own)
		s.serve()
	})
}

// The methods below need the lock.

// serve stops at the first request that does not fit, or small ones could starve a large one.
func (s *Semaphore) serve() {
	for own := s.next(); own != nil && fits(s.held, own.waiters[0].amount, s.bounds.Total); own = s.next() {
		w := own.waiters[0]
		s.dequeue(own, 0)
		s.grant(own, w.amount)
		close(w.granted)
	}
}

// next returns the client to serve next, of those whose own share has room.
func (s *Semaphore) next() (best *share) {
	for _, own := range s.queued {
		if fits(own.held, own.waiters[0].amount, s.bounds.PerClient) &&
			(best == nil || cmp.Or(cmp.Compare(own.held, best.held), cmp.Compare(own.servedAt, best.servedAt)) < 0) {
			best = own
		}
	}
	return best
}

func (s *Semaphore) grant(own *share, amount int) {
	s.clock++
	s.held += amount
	own.held += amount
	own.servedAt = s.clock
}

func (s *Semaphore) dequeue(own *share, i int) {
	if own.waiters = slices.Delete(own.waiters, i, i+1); len(own.waiters) == 0 {
		s.queued = slices.DeleteFunc(s.queued, func(other *share) bool { return other == own })
	}
}

// shareOf ranks a newcomer ahead of everyone who is being served now, but behind those who were
// served before them, so that a stream of newcomers starves nobody.
func (s *Semaphore) shareOf(client Client) *share {
	own := s.shares[client]
	if own == nil {
		own = &share{client: client, servedAt: s.clock - int64(len(s.shares))}
		s.shares[client] = own
	}
	return own
}

func (s *Semaphore) forgetIfIdle(own *share) {
	if own.held == 0 && len(own.waiters) == 0 && s.shares[own.client] == own {
		delete(s.shares, own.client)
	}
}

func fits(held, amount, bound int) bool { return held == 0 || held+amount <= bound }
