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
	// Last keeps later writes out of this one's commit, so that what it reads is what is committed.
	Last bool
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
// A query with no result is sent with the next, so its error may come from a later call: see pipeline.
//
// The locks mostly just spare us aborts, but a long write may come to rely on them: see
// avoidStarving. Access is checked by the SQL functions that fn calls.
func Write[T any](ctx context.Context, db *DB, touches Touches, fn Func[T]) (T, error) {
	var result, nothing T
	run := func(ctx context.Context, q *dbgen.Queries) (err error) {
		result, err = fn(ctx, q)
		return err
	}
	if err := Exec(ctx, db, touches, run); err != nil {
		return nothing, err
	}
	return result, nil
}

// Exec is Write for a command.
func Exec(ctx context.Context, db *DB, touches Touches, command Command) error {
	return db.write(ctx, touches, command, nil)
}

// WriteCard is Exec, and answers with the first card in touches. Writes that share a commit
// share a revision, so their cards are read together after the last of them.
func WriteCard(ctx context.Context, db *DB, touches Touches, command Command) (card dbgen.CardGetEachRow, err error) {
	err = db.write(ctx, touches, command, &card)
	return card, err
}

func (db *DB) write(ctx context.Context, touches Touches, run Command, reply *dbgen.CardGetEachRow) error {
	boards, err := touches.findBoards(ctx, db.Queries)
	if err != nil {
		return err
	}
	for {
		err := db.submit(&write{
			Touches: touches, ctx: ctx, boards: boards, run: run, reply: reply, queuedAt: time.Now(), done: make(chan error, 1),
		})
		if errors.Is(err, ErrBusy) {
			db.counted.busy.Add(1)
		}
		further, ok := unlockedBoard(err)
		if !ok {
			return err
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

func (t Touches) findBoards(ctx context.Context, q *dbgen.Queries) ([]int64, error) {
	return q.LocksFind(ctx, dbgen.LocksFindParams{
		Actor: t.Actor, BoardID: t.Board, ColumnIDs: t.Columns, CardIDs: t.Cards, LabelID: t.Label, CommentID: t.Comment,
		NoteID: t.Note, CanvasID: t.Canvas, Trees: t.Trees,
	})
}

// A write is one caller's turn in a board's queue.
type write struct {
	Touches

	ctx      context.Context //nolint:containedctx // the write is run by another goroutine
	boards   []int64         // ascending
	run      Command
	reply    *dbgen.CardGetEachRow // for WriteCard
	queuedAt time.Time
	done     chan error
}
