package postgres

import (
	"cmp"
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

// A Loader reads the replies of all the writes that share a commit with one query, after the last
// of them. So each reply shows what was committed, and a batch pays for one read.
type Loader[Key comparable, Value any] struct {
	// Read leaves out the keys that it does not find.
	Read func(ctx context.Context, q *dbgen.Queries, keys []Key) (map[Key]Value, error)
}

// Load is the step that stores the value for key. If there is none, the write fails with pgx.ErrNoRows.
// It takes effect at the end of the write, wherever it stands among the steps, so another step may fill in the key.
func (l *Loader[Key, Value]) Load(key *Key, into *Value) Step { return load[Key, Value]{l, key, into} }

type load[Key comparable, Value any] struct {
	loader *Loader[Key, Value]
	key    *Key
	into   *Value
}

// anyLoad is a load of any types.
type anyLoad interface {
	// fillAll fills every load of its own loader, and returns the others.
	fillAll(ctx context.Context, q *dbgen.Queries, loads []anyLoad) (others []anyLoad, err error)
}

func (load[Key, Value]) run(context.Context, *pipeline) error { return nil }

func (l load[Key, Value]) fillAll(ctx context.Context, q *dbgen.Queries, loads []anyLoad) (others []anyLoad, err error) {
	var own []load[Key, Value]
	var keys []Key
	for _, each := range loads {
		if same, ok := each.(load[Key, Value]); ok && same.loader == l.loader {
			own, keys = append(own, same), append(keys, *same.key)
		} else {
			others = append(others, each)
		}
	}
	values, err := l.loader.Read(ctx, q, keys)
	for _, each := range own {
		if value, found := values[*each.key]; found {
			*each.into = value
		} else if err == nil {
			err = pgx.ErrNoRows
		}
	}
	return others, err
}

// fillLoads goes on after a value that is missing, so that the rest are filled.
func fillLoads(ctx context.Context, tx *pipeline, batch []*write) (err error) {
	byScope := map[*Scope][]anyLoad{}
	for _, w := range batch {
		scope := scopeOf(w.ctx)
		for _, step := range w.steps {
			if l, ok := step.(anyLoad); ok {
				byScope[scope] = append(byScope[scope], l)
			}
		}
	}
	for scope, loads := range byScope {
		for len(loads) > 0 {
			err = cmp.Or(err, tx.within(scope, func() (failure error) {
				loads, failure = loads[0].fillAll(ctx, dbgen.New(tx), loads)
				return failure
			}))
		}
	}
	return err
}
