package postgres

import (
	"cmp"
	"context"
	"fmt"
)

// An ItemError is the refusal of one item in a request's list.
type ItemError struct {
	List  string // as the request names it
	Index int
	Err   error
}

func (e *ItemError) Error() string { return fmt.Sprintf("%s[%d]: %v", e.List, e.Index, e.Err) }
func (e *ItemError) Unwrap() error { return e.Err }

// Items is the step for a request's list, where steps does the work for any run of it. The list is done all at once.
// If that is refused, halves are tried until one item is left, and the write fails with an ItemError. So SQL can work
// on sets, and a refusal costs at most twice the work.
func Items[T any](list string, items []T, steps func([]T) []Step) Step {
	return itemsStep[T]{list, items, steps}
}

type itemsStep[T any] struct {
	list  string
	items []T
	steps func([]T) []Step
}

func (s itemsStep[T]) run(ctx context.Context, tx *pipeline) error {
	whole, err := s.try(ctx, tx, 0, len(s.items))
	if whole == nil || err != nil {
		return err
	}
	for from, to := 0, len(s.items); from < to; {
		middle := (from + to + 1) / 2
		switch refusal, err := s.try(ctx, tx, from, middle); {
		case err != nil:
			return err
		case refusal == nil:
			from = middle
		case middle == from+1:
			return &ItemError{List: s.list, Index: from, Err: refusal}
		default:
			to = middle
		}
	}
	return whole // no one item is to blame
}

// try keeps what it does to the items, unless that is refused. After err, the transaction cannot go on.
func (s itemsStep[T]) try(ctx context.Context, tx *pipeline, from, to int) (refusal, err error) {
	tx.queue("SAVEPOINT items")
	if err := tx.flush(ctx); err != nil {
		return nil, err
	}
	own := &pipeline{conn: tx.conn}
	err = runSteps(ctx, own, s.steps(s.items[from:to]))
	err = cmp.Or(own.flush(ctx), err)
	if _, unlocked := unlockedBoard(err); err == nil || unlocked || isTransient(err) {
		return nil, err
	}
	tx.queue("ROLLBACK TO items")
	return err, tx.flush(ctx)
}
