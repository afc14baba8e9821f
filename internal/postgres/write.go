package postgres

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
)

// Run is the one path by which a board changes. It waits for the boards that it touches without
// holding a connection, locks them, and runs the steps in order in one SERIALIZABLE transaction,
// again if that is aborted or reaches a further board. The first step to fail undoes them all.
// It returns only once the outcome is settled, even if ctx ends first.
//
// Access is checked by the SQL functions that the steps call.
// If ctx holds a Key, the write happens once, and a repeat only fills in its Reply step.
func Run(ctx context.Context, db *DB, touches Touches, steps ...Step) error {
	err := db.runLocked(ctx, touches, steps)
	if key := unspentKey(ctx); key != nil {
		return key.settle(ctx, db.Queries, steps, err)
	}
	return err
}

func (db *DB) runLocked(ctx context.Context, touches Touches, steps []Step) (err error) {
	use, intoColumn := columnUseOf(touches)
	var boards []int64
	if intoColumn {
		boards = db.columnBoards.guess(use)
	}
	if boards == nil {
		if boards, err = touches.findBoards(ctx, db); err != nil {
			return err
		}
	}
	for {
		err = db.submit(newWrite(ctx, touches, boards, steps))
		further, ok := unlockedBoard(err)
		if !ok {
			break
		}
		boards = slices.Sorted(slices.Values(append(slices.Clone(boards), further)))
	}
	if errors.Is(err, ErrBusy) {
		db.counted.busy.Add(1)
	}
	if intoColumn {
		db.columnBoards.learn(use, boards, err == nil)
	}
	return err
}

// Exec is Run for one command.
func Exec(ctx context.Context, db *DB, touches Touches, command Command) error {
	return Run(ctx, db, touches, command)
}

// Write is Exec for a command with a result.
func Write[T any](ctx context.Context, db *DB, touches Touches, fn Func[T]) (T, error) {
	var result, nothing T
	var command Command = func(ctx context.Context, q *dbgen.Queries) (err error) {
		result, err = fn(ctx, q)
		return err
	}
	if err := Run(ctx, db, touches, command, Reply(&result)); err != nil {
		return nothing, err
	}
	return result, nil
}

// Then runs a command and reads back what it changed.
func Then[T any](command Command, id int64, read func(context.Context, *dbgen.Queries, int64) (T, error)) Func[T] {
	return func(ctx context.Context, q *dbgen.Queries) (result T, err error) {
		if err := command(ctx, q); err != nil {
			return result, err
		}
		return read(ctx, q, id)
	}
}

// A write is one call of Run, as it waits in the queue.
type write struct {
	Touches

	ctx      context.Context //nolint:containedctx // the write is run by another goroutine
	boards   []int64         // ascending
	steps    []Step
	key      *Key
	client   limit.Client
	round    int       // its turn in the queue
	deadline time.Time // for its start
	refusal  error     // of this write alone, in its batch's latest attempt
	done     chan error
}

func newWrite(ctx context.Context, touches Touches, boards []int64, steps []Step) *write {
	return &write{
		Touches: touches, ctx: ctx, boards: boards, steps: steps, key: unspentKey(ctx),
		client: limit.ClientOf(ctx), deadline: time.Now().Add(maxWait), done: make(chan error, 1),
	}
}
