package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// commitTimeout is a backstop for a dead network; the server's own timeouts come first.
const commitTimeout = 6 * time.Minute

// errLocked means that someone else holds one of the batch's boards, and that nothing was done.
var errLocked = errors.New("a board is locked")

// commit runs a batch in one transaction. It returns the error that failed the whole batch, and gives each write its own
// refusal.
func (db *DB) commit(ctx context.Context, conn *pgx.Conn, batch []*write) error {
	if len(batch) == 0 {
		return nil // every write gave up waiting
	}
	w := &writer{conn: conn, boards: boardsOf(batch), shared: spansBoards(batch), counted: &db.counted, isolation: pgx.Serializable}
	if batch[0].ReadCommitted {
		w.isolation = pgx.ReadCommitted
	}
	defer w.unlock(ctx)

	// Most batches have no refusal, and so no need for savepoints.
	err := w.transact(ctx, func(tx *pipeline) error { return attemptAll(ctx, tx, batch) })
	if !w.locked && sqlState(err) == lockTimeout {
		return errLocked
	}
	db.counted.countBatch(len(batch))
	if err == nil || len(batch) == 1 || isTransient(err) {
		return err
	}
	return w.transact(ctx, func(tx *pipeline) error { return attemptEach(ctx, tx, batch) })
}

// attemptAll stops at the first error, which may not be that of the write that reports it.
func attemptAll(ctx context.Context, tx *pipeline, batch []*write) error {
	for _, w := range batch {
		w.refusal = nil
	}
	made := 0
	for _, group := range joinWrites(batch) {
		numberWrite(tx, made)
		made += len(group)
		steps := group[0].steps
		if len(group) > 1 {
			steps = []Step{joined(group)}
		}
		if err := group[0].attempt(ctx, tx, steps); err != nil {
			return err
		}
	}
	writes := accepted(batch)
	if err := fillLoads(ctx, tx, writes); err != nil {
		return err
	}
	return storeReplies(ctx, tx, writes)
}

func accepted(batch []*write) []*write {
	return slices.DeleteFunc(slices.Clone(batch), func(w *write) bool { return w.refusal != nil })
}

// attemptEach gives every write a savepoint, so that one refusal undoes no other write.
func attemptEach(ctx context.Context, tx *pipeline, batch []*write) error {
	for i, w := range batch {
		numberWrite(tx, i)
		tx.queue("SAVEPOINT write")
		if err := tx.flush(ctx); err != nil {
			return err
		}
		own := &pipeline{conn: tx.conn}
		err := attemptAll(ctx, own, batch[i:i+1])
		if w.refusal = cmp.Or(own.flush(ctx), err); isTransient(w.refusal) {
			return w.refusal
		} else if w.refusal != nil {
			if _, err := tx.conn.Exec(ctx, "ROLLBACK TO write"); err != nil {
				return err
			}
		}
		tx.queue("RELEASE write")
	}
	// If a later write hid an earlier one's reply from its caller, as by moving the card away, the reply read earlier
	// is kept.
	if err := fillLoads(ctx, tx, accepted(batch)); !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	return nil
}

// attempt runs steps with the values of the write's caller, and the batch's deadline.
func (w *write) attempt(batchCtx context.Context, tx *pipeline, steps []Step) (err error) {
	// This is not the request's goroutine, so net/http would not contain a panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	deadline, _ := batchCtx.Deadline()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(w.ctx), deadline)
	defer cancel()
	defer tx.nameToken(ctx)()
	return tx.within(scopeOf(ctx), func() error { return runSteps(ctx, tx, steps) })
}

// numberWrite lets SQL tell the writes of a transaction apart. The first has no number, so that
// a write that is alone pays nothing. SET is cheaper than set_config, since it starts no executor.
func numberWrite(tx *pipeline, index int) {
	if index > 0 {
		tx.queue("SET LOCAL laneway.command = " + strconv.Itoa(index+1))
	}
}
