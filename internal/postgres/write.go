package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
)

// Touches names what a write will change, from which its boards are looked up.
type Touches struct {
	Actor   int64
	Board   int64
	Columns []int64
	Cards   []int64
	Label   int64
	Comment int64
	Note    int64
	Canvas  int64
	// Trees is set by a write that changes links or shares: those of Cards or, with none, any on the board.
	Trees bool
}

func (t Touches) WithTrees(trees bool) Touches {
	t.Trees = trees
	return t
}

// Write is the one path by which a board changes. It waits its turn without holding a
// connection, locks the boards that it touches, and runs fn SERIALIZABLE, again if that
// is aborted. It returns only once the outcome is settled, even if ctx ends first.
//
// The locks only spare us aborts. Correctness comes from the isolation level and the
// constraints, and access is checked by the SQL functions that fn calls.
func Write[T any](ctx context.Context, db *DB, touches Touches, fn Func[T]) (T, error) {
	var result, nothing T
	for range 1 + maxRetries {
		boards, err := touches.boards(ctx, db.Queries)
		if err != nil {
			return nothing, err
		}
		err = db.submit(ctx, boards, func(ctx context.Context, q *dbgen.Queries) error {
			if err := touches.confirm(ctx, q, boards); err != nil {
				return err
			}
			result, err = fn(ctx, q)
			return err
		})
		if err == nil {
			return result, nil
		}
		if !errors.Is(err, errBoardsGrew) {
			return nothing, err
		}
	}
	return nothing, ErrBusy
}

// A Command is a Func with no result.
type Command func(ctx context.Context, q *dbgen.Queries) error

// Then runs a command and reads back what it changed.
func Then[T any](command Command, id int64, read func(context.Context, *dbgen.Queries, int64) (T, error)) Func[T] {
	return func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		if err := command(ctx, q); err != nil {
			return result, err
		}
		return read(ctx, q, id)
	}
}

// Exec is Write for a command.
func Exec(ctx context.Context, db *DB, touches Touches, fn Command) error {
	_, err := Write(ctx, db, touches, func(ctx context.Context, q *dbgen.Queries) (struct{}, error) {
		return struct{}{}, fn(ctx, q)
	})
	return err
}

var errBoardsGrew = errors.New("the write reaches a board that is not locked")

func (t Touches) boards(ctx context.Context, q *dbgen.Queries) ([]int64, error) {
	return q.LocksFind(ctx, dbgen.LocksFindParams{
		Actor: t.Actor, BoardID: t.Board, ColumnIDs: t.Columns, CardIDs: t.Cards, LabelID: t.Label, CommentID: t.Comment,
		NoteID: t.Note, CanvasID: t.Canvas, Trees: t.Trees,
	})
}

// confirm looks again under the locks, since a card can change boards or parents while we wait.
func (t Touches) confirm(ctx context.Context, q *dbgen.Queries, locked []int64) error {
	if len(t.Cards) == 0 && t.Comment == 0 && !t.Trees {
		return nil
	}
	boards, err := t.boards(ctx, q)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(boards, func(id int64) bool { return !slices.Contains(locked, id) }) {
		return errBoardsGrew
	}
	return nil
}

// A write is one caller's turn in a board's queue.
type write struct {
	ctx      context.Context //nolint:containedctx // the write is run by another goroutine
	boards   []int64         // ascending
	run      Command
	queuedAt time.Time
	done     chan error
}
