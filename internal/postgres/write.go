package postgres

import (
	"context"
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
// is aborted or reaches a further board. It returns only once the outcome is settled,
// even if ctx ends first.
//
// The locks only spare us aborts. Correctness comes from the isolation level and the
// constraints, and access is checked by the SQL functions that fn calls.
func Write[T any](ctx context.Context, db *DB, touches Touches, fn Func[T]) (T, error) {
	var result, nothing T
	boards, err := touches.boards(ctx, db.Queries)
	if err != nil {
		return nothing, err
	}
	for {
		err := db.submit(ctx, boards, func(ctx context.Context, q *dbgen.Queries) (err error) {
			result, err = fn(ctx, q)
			return err
		})
		if err == nil {
			return result, nil
		}
		further, ok := unlockedBoard(err)
		if !ok {
			return nothing, err
		}
		boards = slices.Sorted(slices.Values(append(slices.Clone(boards), further)))
	}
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

func (t Touches) boards(ctx context.Context, q *dbgen.Queries) ([]int64, error) {
	return q.LocksFind(ctx, dbgen.LocksFindParams{
		Actor: t.Actor, BoardID: t.Board, ColumnIDs: t.Columns, CardIDs: t.Cards, LabelID: t.Label, CommentID: t.Comment,
		NoteID: t.Note, CanvasID: t.Canvas, Trees: t.Trees,
	})
}

// A write is one caller's turn in a board's queue.
type write struct {
	ctx      context.Context //nolint:containedctx // the write is run by another goroutine
	boards   []int64         // ascending
	run      Command
	queuedAt time.Time
	done     chan error
}
