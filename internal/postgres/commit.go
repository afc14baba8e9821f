package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

// commitTimeout is a backstop for a dead network; the server's own timeouts come first.
const commitTimeout = 6 * time.Minute

// commit runs a batch in one transaction, and gives each write its own outcome.
// No caller's context can cancel it, since that would fail the others.
func (db *DB) commit(batch []*write) {
	ctx, cancel := context.WithTimeout(context.Background(), commitTimeout)
	defer cancel()

	refusals := make([]error, len(batch))
	err := db.withLocks(ctx, batch[0].boards, func(w *writer) error {
		db.counted.writes.Add(int64(len(batch)))
		// Most batches have no refusal, and so no need for savepoints.
		err := w.transact(ctx, func(tx pgx.Tx) error { return attemptAll(ctx, tx, batch) })
		if err == nil || len(batch) == 1 || isTransient(err) {
			return err
		}
		return w.transact(ctx, func(tx pgx.Tx) error { return attemptEach(ctx, tx, batch, refusals) })
	})
	for i, w := range batch {
		// A refusal may rest on an earlier write in the batch, so it stands only if that committed.
		w.done <- cmp.Or(err, refusals[i])
	}
}

func (db *DB) withLocks(ctx context.Context, boards []int64, fn func(*writer) error) error {
	waiting, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	conn, err := db.writes.Acquire(waiting)
	if err != nil {
		return errors.Join(ErrBusy, err)
	}
	defer conn.Release()

	q := dbgen.New(conn)
	defer func() {
		if q.LocksRelease(ctx) != nil {
			_ = conn.Conn().Close(ctx) // which releases them too
		}
	}()
	if err := q.LocksTake(ctx, boards); err != nil {
		return err
	}
	return fn(&writer{conn: conn.Conn(), boards: boards, counted: &db.counted, isolation: pgx.Serializable})
}

func attemptAll(ctx context.Context, tx pgx.Tx, batch []*write) error {
	for _, w := range batch {
		if err := w.attempt(ctx, tx, w.run); err != nil {
			return err
		}
	}
	for _, w := range batch {
		if err := w.attempt(ctx, tx, w.reply); err != nil {
			return err
		}
	}
	return nil
}

// attemptEach gives every write a savepoint, so that one refusal undoes no other write.
func attemptEach(ctx context.Context, tx pgx.Tx, batch []*write, refusals []error) error {
	savepoint := "SAVEPOINT write"
	for i, w := range batch {
		if _, err := tx.Exec(ctx, savepoint); err != nil {
			return err
		}
		savepoint = "RELEASE write; SAVEPOINT write"

		refusals[i] = w.attempt(ctx, tx, w.run, w.reply)
		if isTransient(refusals[i]) {
			return refusals[i]
		}
		if refusals[i] != nil {
			if _, err := tx.Exec(ctx, "ROLLBACK TO write"); err != nil {
				return err
			}
		}
	}
	for i, w := range batch {
		// If a later write took away what this one would read, its first reply stands.
		if refusals[i] == nil {
			if err := w.attempt(ctx, tx, w.reply); sqlState(err) != "" || isTransient(err) {
				return err
			}
		}
	}
	return nil
}

// attempt runs steps of the write with its caller's values and the batch's deadline.
func (w *write) attempt(batchCtx context.Context, tx pgx.Tx, steps ...Command) (err error) {
	// This is not the request's goroutine, so net/http would not contain a panic.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic in a write: %v\n%s", cause, debug.Stack())
		}
	}()
	deadline, _ := batchCtx.Deadline()
	ctx, cancel := context.WithDeadline(context.WithoutCancel(w.ctx), deadline)
	defer cancel()
	for _, step := range steps {
		if err := step(ctx, dbgen.New(tx)); err != nil {
			return err
		}
	}
	return nil
}
