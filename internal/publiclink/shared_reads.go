package publiclink

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
)

const (
	readInterval = 100 * time.Millisecond
	readTimeout  = 30 * time.Second
)

// sharedReads answers all who ask the same question with one read, at most once in each readInterval.
// Nobody is given the result of a read that began before they asked, so a revoked link fails at once. With singleflight or
// a cache, it would not.
type sharedReads struct {
	mu    sync.Mutex
	turns map[question]*turn // the latest of each question
}

type question struct {
	link api.LinkHash
	what any // comparable, and of its own type for each kind of read
}

// A turn is one read, and those who wait for it.
type turn struct {
	begun  bool          // guarded by sharedReads.mu
	done   chan struct{} // closed once value and err are set
	rested chan struct{} // closed once the next turn may begin
	value  any
	err    error
}

// do waits even for a client that has gone, so that the limit on requests also bounds the reads that are waiting.
func (s *sharedReads) do(q question, read func() (any, error)) (any, error) {
	s.mu.Lock()
	previous := s.turns[q]
	if previous != nil && !previous.begun {
		s.mu.Unlock()
		<-previous.done
		return previous.value, previous.err
	}
	t := &turn{done: make(chan struct{}), rested: make(chan struct{}), err: context.Canceled} // as it stays if read panics
	s.turns[q] = t
	s.mu.Unlock()

	if previous != nil {
		<-previous.rested
	}
	s.mu.Lock()
	t.begun = true
	s.mu.Unlock()
	defer s.finish(q, t)
	t.value, t.err = read()
	return t.value, t.err
}

func (s *sharedReads) finish(q question, t *turn) {
	close(t.done)
	time.AfterFunc(readInterval, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if s.turns[q] == t {
			delete(s.turns, q)
		}
		close(t.rested)
	})
}

// share runs read for all who ask the same of the same link. It outlives the request of whoever happens to run it.
func share[T any](ctx context.Context, l *Links, link api.LinkHash, what any, read func(context.Context) (T, error)) (T, error) {
	value, err := l.reads.do(question{link, what}, func() (any, error) {
		ctx, cancel := context.WithTimeout(limit.WithClient(context.WithoutCancel(ctx), limit.Visitors()), readTimeout)
		defer cancel()
		return read(ctx)
	})
	result, _ := value.(T)
	return result, err
}

// A boardRead reads from the board of a link that has been checked, in the same snapshot.
type boardRead[T any] func(context.Context, *dbgen.Queries, dbgen.PublicBoardGetRow) (T, error)

func readByLink[T any](ctx context.Context, l *Links, link api.LinkHash, read boardRead[T]) (T, error) {
	return postgres.Read(ctx, l.db, func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		board, err := q.PublicBoardGet(ctx, link[:])
		if errors.Is(err, pgx.ErrNoRows) {
			return result, api.ErrBadLink
		} else if err != nil {
			return result, err
		}
		return read(ctx, q, board)
	})
}

// visit is readByLink, shared.
func visit[T any](ctx context.Context, l *Links, link api.LinkHash, what any, read boardRead[T]) (T, error) {
	return share(ctx, l, link, what, func(ctx context.Context) (T, error) { return readByLink(ctx, l, link, read) })
}
