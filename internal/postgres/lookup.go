package postgres

import (
	"context"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

const (
	// lookupPatience is how long callers wait for the query before theirs, which may be on a dead connection.
	lookupPatience = 5 * time.Millisecond
	lookupTimeout  = 15 * time.Second
)

// A Lookup finds rows by their keys on DB.Quick. Callers who come while one query runs share the next, so nobody gets
// an answer from before they asked. It applies no Scope.
type Lookup[Key, Value any] struct {
	db   *DB
	read LookupFunc[Key, Value]

	mu      sync.Mutex
	next    *lookupRound[Key, Value] // which still takes keys
	running <-chan struct{}
}

// A LookupFunc gives its values by the index of their keys, and leaves out those that it does not find.
type LookupFunc[Key, Value any] func(ctx context.Context, q *dbgen.Queries, keys []Key) (map[int]Value, error)

type lookupRound[Key, Value any] struct {
	keys   []Key
	values map[int]Value
	err    error
	done   chan struct{}
}

func NewLookup[Key, Value any](db *DB, read LookupFunc[Key, Value]) *Lookup[Key, Value] {
	return &Lookup[Key, Value]{db: db, read: read}
}

// Get returns pgx.ErrNoRows if there is no value.
func (l *Lookup[Key, Value]) Get(ctx context.Context, key Key) (value Value, err error) {
	l.mu.Lock()
	if l.next == nil {
		l.next = &lookupRound[Key, Value]{done: make(chan struct{})}
		go l.run(l.next, l.running) //nolint:contextcheck // no caller may cancel the others' query
	}
	round, index := l.next, len(l.next.keys)
	round.keys = append(round.keys, key)
	l.mu.Unlock()

	select {
	case <-ctx.Done():
		return value, ctx.Err()
	case <-round.done:
	}
	value, found := round.values[index]
	if !found && round.err == nil {
		return value, pgx.ErrNoRows
	}
	return value, round.err
}

func (l *Lookup[Key, Value]) run(round *lookupRound[Key, Value], previous <-chan struct{}) {
	defer close(round.done)
	if previous != nil {
		select {
		case <-previous:
		case <-time.After(lookupPatience):
		}
	}
	l.mu.Lock()
	l.next, l.running = nil, round.done
	l.mu.Unlock()

	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	round.values, round.err = l.read(ctx, l.db.Quick, round.keys)
}
