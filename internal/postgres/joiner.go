package postgres

import (
	"context"
	"slices"

	"example.com/laneway/internal/dbgen"
)

// A Joiner makes the writes of one kind that share a commit in one statement. Most of a small write's time goes into
// starting its statements and triggers, and that is then paid once.
type Joiner[Item any] struct {
	// Together makes each item a command of its own. It gives nil, or for each item its refusal or nil. After an error,
	// each write is made alone.
	Together func(ctx context.Context, q *dbgen.Queries, items []Item) (refusals []error, err error)
	// OneBoard joins only writes to the same boards.
	OneBoard bool
}

// Or is a step that is done with others as item, or else as alone. Only loads and a reply may follow it in its write.
func (j *Joiner[Item]) Or(alone Step, item Item) Step { return joinable[Item]{alone, j, item} }

type joinable[Item any] struct {
	Step

	joiner *Joiner[Item]
	item   Item
}

// anyJoinable is a joinable of any type.
type anyJoinable interface {
	joins(other Step, sameBoards bool) bool
	// together takes writes that begin with steps which this one joins.
	together(ctx context.Context, q *dbgen.Queries, writes []*write) (refusals []error, err error)
}

func (j joinable[Item]) joins(other Step, sameBoards bool) bool {
	same, ok := other.(joinable[Item])
	return ok && same.joiner == j.joiner && (sameBoards || !j.joiner.OneBoard)
}

func (j joinable[Item]) together(ctx context.Context, q *dbgen.Queries, writes []*write) ([]error, error) {
	items := make([]Item, len(writes))
	for i, w := range writes {
		items[i] = w.steps[0].(joinable[Item]).item //nolint:forcetypeassert // joins has checked
	}
	return j.joiner.Together(ctx, q, items)
}

// joins is false for writes with different tokens or a scope, which hold for a whole statement.
func (w *write) joins(other *write) bool {
	first, ok := w.steps[0].(anyJoinable)
	return ok && first.joins(other.steps[0], slices.Equal(w.boards, other.boards)) &&
		tokenOf(w.ctx) == tokenOf(other.ctx) && scopeOf(w.ctx) == nil && scopeOf(other.ctx) == nil
}

// joinWrites puts each write with the first earlier one that it joins. That may change their order, which nobody can
// rely on, since none of them has been answered.
func joinWrites(batch []*write) (groups [][]*write) {
	for _, w := range batch {
		if i := slices.IndexFunc(groups, func(group []*write) bool { return group[0].joins(w) }); i >= 0 {
			groups[i] = append(groups[i], w)
		} else {
			groups = append(groups, []*write{w})
		}
	}
	return groups
}

// joined is the one step of a group of writes.
type joined []*write

func (group joined) run(ctx context.Context, tx *pipeline) error {
	refusals, err := group[0].steps[0].(anyJoinable).together(ctx, dbgen.New(tx), group) //nolint:forcetypeassert // joins has checked
	for i, refusal := range refusals {
		group[i].refusal = refusal
	}
	return err
}
