package publiclink

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/sharedread"
)

const (
	readInterval = 100 * time.Millisecond
	readTimeout  = 30 * time.Second
)

type question struct {
	link api.LinkHash
	what any // comparable, and of its own type for each kind of read
}

// An answer includes a refusal, so that a crowd with a dead link shares reads too.
type answer struct {
	began time.Time
	value any
	err   error
}

func newSharedReads() *sharedread.Group[question, answer] {
	return sharedread.New[question, answer](sharedread.Options{Keep: readInterval, Rest: readInterval})
}

// share runs read for all who ask the same of the same link, at most once in each readInterval. Nobody is given the result
// of a read that began before they asked, so a revoked link fails at once. The read outlives the request that happens to run it,
// and a client that has gone still waits, so that the limit on requests also bounds the reads that are waiting.
func share[T any](ctx context.Context, l *Links, link api.LinkHash, what any, read func(context.Context) (T, error)) (T, error) {
	asked := time.Now()
	shared, _ := l.reads.Do(question{link, what}, func(a answer) bool { return !a.began.Before(asked) }, func() (answer, int, error) {
		ctx, cancel := context.WithTimeout(limit.WithClient(context.WithoutCancel(ctx), limit.Visitors()), readTimeout)
		defer cancel()
		a := answer{began: time.Now()}
		a.value, a.err = read(ctx)
		return a, 0, nil
	})
	result, _ := shared.value.(T)
	return result, shared.err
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
