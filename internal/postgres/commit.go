package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
)

// commitTimeout is a backstop for a dead network; the server's own timeouts come first.
const commitTimeout = 6 * time.Minute

// errLocked means that someone else holds one of the batch's boards, and that nothing was done.
var errLocked = errors.New("a board is locked")

// commit runs a batch in one transaction. It returns the error that failed the whole batch, and stores each write's own
// error in refusals.
func (db *DB) commit(ctx context.Context, conn *pgx.Conn, batch []*write, refusals []error) error {
	if len(batch) == 0 {
		return nil // every write gave up waiting
	}
	w := &writer{conn: conn, boards: batch[0].boards, counted: &db.counted, isolation: pgx.Serializable}
	if batch[0].ReadCommitted {
		w.isolation = pgx.ReadCommitted
	}
	defer w.unlock(ctx)

	// Most batches have no refusal, and so no need for savepoints.
	err := w.transact(ctx, func(tx *pipeline) error { return attemptAll(ctx, tx, batch) })
	if !w.locked && sqlState(err) == lockTimeout {
		return errLocked
	}
	db.counted.writes.Add(int64(len(batch)))
	if err == nil || len(batch) == 1 || isTransient(err) {
		return err
	}
	return w.transact(ctx, func(tx *pipeline) error { return attemptEach(ctx, tx, batch, refusals) })
}

// attemptAll stops at the first error, which may not be that of the write that reports it.
func attemptAll(ctx context.Context, tx *pipeline, batch []*write) error {
	for i, w := range batch {
		numberWrite(tx, i)
		if err := w.attempt(ctx, tx); err != nil {
			return err
		}
	}
	if err := fillLoads(ctx, tx, batch); err != nil {
		return err
	}
	return storeReplies(ctx, tx, batch)
}

// attemptEach gives every write a savepoint, so that one refusal undoes no other write.
func attemptEach(ctx context.Context, tx *pipeline, batch []*write, refusals []error) error {
	var accepted []*write
	for i, w := range batch {
		numberWrite(tx, i)
		tx.queue("SAVEPOINT write")
		if err := tx.flush(ctx); err != nil {
			return err
		}
		own := &pipeline{conn: tx.conn}
		err := attemptAll(ctx, own, batch[i:i+1])
		refusals[i] = cmp.Or(own.flush(ctx), err)
		switch {
		case refusals[i] == nil:
			accepted = append(accepted, w)
		case isTransient(refusals[i]):
			return refusals[i]
		default:
			if _, err := tx.conn.Exec(ctx, "ROLLBACK TO write"); err != nil {
				return err
			}
		}
		tx.queue("RELEASE write")
	}
	// If a later write hid an earlier one's reply from its caller, as by moving the card away, the reply read earlier
	// is kept.
	if err := fillLoads(ctx, tx, accepted); !errors.Is(err, pgx.ErrNoRows) {
		return err
	}
	return nil
}

// attempt runs the write with its caller's values and the batch's deadline.
func (w *write) attempt(batchCtx context.Context, tx *pipeline) (err error) {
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
	return tx.within(scopeOf(ctx), func() error { return runSteps(ctx, tx, w.steps) })
}

// numberWrite lets SQL tell the writes of a transaction apart. The first has no number, so that
// a write that is alone pays nothing. SET is cheaper than set_config, since it starts no executor.
func numberWrite(tx *pipeline, index int) {
	if index > 0 {
		tx.queue("SET LOCAL laneway.command = " + strconv.Itoa(index+1))
	}
}
