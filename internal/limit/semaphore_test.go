package limit

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A request is an Acquire in the background.
type request struct {
	user    int64
	release func()
	err     error
	done    atomic.Bool // the other two are set
}

// ask returns once the request is granted, refused or waiting.
func ask(ctx context.Context, s *Semaphore, user int64, amount int) *request {
	r := &request{user: user}
	go func() {
		r.release, r.err = s.Acquire(WithClient(ctx, User(user)), amount)
		r.done.Store(true)
	}()
	synctest.Wait()
	return r
}

func (r *request) granted() bool {
	synctest.Wait()
	return r.done.Load() && r.release != nil
}

func TestABacklogWaitsBehindOtherClients(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore(Bounds{Total: 1})
		var waiting []*request
		for _, user := range []int64{1, 1, 1, 1, 1, 2, 2, 3} {
			waiting = append(waiting, ask(t.Context(), s, user, 1))
		}
		var order []int64
		for len(waiting) > 0 {
			i := slices.IndexFunc(waiting, (*request).granted)
			order = append(order, waiting[i].user)
			waiting[i].release()
			waiting = slices.Delete(waiting, i, i+1)
			synctest.Wait()
		}
		if want := []int64{1, 1, 2, 3, 1, 2, 1, 1}; !slices.Equal(order, want) {
			t.Errorf("served %v, want %v", order, want)
		}
	})
}

func TestRoomGoesToWhoeverHoldsLeast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore(Bounds{Total: 3, PerClient: 2})
		first := ask(t.Context(), s, 1, 1)
		ask(t.Context(), s, 1, 1)
		pastShare := ask(t.Context(), s, 1, 1)
		if pastShare.granted() || !ask(t.Context(), s, 2, 1).granted() {
			t.Fatal("the last place must be kept for another client")
		}
		newcomer := ask(t.Context(), s, 3, 1)
		first.release()
		first.release()
		if pastShare.granted() || !newcomer.granted() {
			t.Error("the place must go to the client who holds none, and only once")
		}
	})
}

func TestALargeRequestRunsAloneAndIsNotOvertaken(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore(Bounds{Total: 2})
		small := ask(t.Context(), s, 1, 1)
		abandoned, abandon := context.WithCancel(t.Context())
		ask(abandoned, s, 2, 5)
		behind := ask(t.Context(), s, 3, 1)
		if behind.granted() {
			t.Fatal("a small request overtook a large one")
		}
		abandon()
		if !behind.granted() {
			t.Fatal("it still waits behind a request that has gone")
		}
		large := ask(t.Context(), s, 2, 5)
		small.release()
		behind.release()
		if !large.granted() {
			t.Error("a request larger than the total must run when nothing else does")
		}
	})
}

func TestWaitingIsBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := NewSemaphore(Bounds{Total: 1, Waiting: 2, Wait: time.Minute, Busy: errors.ErrUnsupported})
		ask(t.Context(), s, 1, 1)
		first, second, third := ask(t.Context(), s, 1, 1), ask(t.Context(), s, 1, 1), ask(t.Context(), s, 1, 1)
		other := ask(t.Context(), s, 2, 1)
		refused := func() (are []bool) {
			synctest.Wait()
			for _, r := range []*request{first, second, third, other} {
				are = append(are, r.done.Load() && errors.Is(r.err, errors.ErrUnsupported))
			}
			return are
		}
		if got := refused(); !slices.Equal(got, []bool{false, true, true, false}) {
			t.Errorf("refused %v, want only the latest of the longest backlog", got)
		}
		time.Sleep(time.Minute)
		if got := refused(); slices.Contains(got, false) {
			t.Errorf("refused %v after the wait, want all", got)
		}
	})
}

func TestAClaimSaysWhoseRoomRanOut(t *testing.T) {
	s := NewSemaphore(Bounds{Total: 10, PerClient: 6})
	first, second := s.Claim(User(1)), s.Claim(User(2))
	got := []error{first.Grow(4), first.Grow(2), first.Grow(1), second.Grow(5), second.Grow(4)}
	first.Release()
	got = append(got, second.Grow(2))
	if want := []error{nil, nil, ErrOverShare, ErrBusy, nil, nil}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBoundsHoldAndNothingLeaks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, random := NewSemaphore(Bounds{Total: 5, PerClient: 3, Waiting: 20, Wait: 9 * time.Second}), rand.New(rand.NewPCG(1, 2))
		seconds := func(most int) time.Duration { return time.Duration(random.IntN(most)) * time.Second }
		var running sync.WaitGroup
		for range 1000 {
			client, amount, start, patience, work := User(random.Int64N(4)), 1+random.IntN(3), seconds(500), seconds(20), seconds(4)
			running.Go(func() {
				time.Sleep(start)
				ctx, cancel := context.WithTimeout(WithClient(t.Context(), client), patience)
				defer cancel()
				release, err := s.Acquire(ctx, amount)
				if err != nil {
					return
				}
				defer release()
				s.mu.Lock()
				if s.total > 5 || s.held[client] > 3 || s.waiting > 20 {
					t.Errorf("%d held, %d by one client, and %d waiting", s.total, s.held[client], s.waiting)
				}
				s.mu.Unlock()
				time.Sleep(work)
			})
		}
		running.Wait()
		if left := s.total + s.waiting + len(s.held) + len(s.queues); left != 0 {
			t.Errorf("left behind: %+v", s)
		}
	})
}
