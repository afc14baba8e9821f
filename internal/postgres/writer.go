package postgres

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"example.com/laneway/internal/dbgen"
)

// longestSilence is far more than an instance needs between two statements of a write.
const longestSilence = 10 * time.Second

const releaseLocks = "SELECT pg_advisory_unlock_all()"

// A writer is a connection that locks its boards before its first transaction, and keeps them until one commits.
type writer struct {
	conn             *pgx.Conn
	boards           []int64
	shared           bool // by writes that need different boards
	locked, unlocked bool

	counted   *counters
	isolation pgx.TxIsoLevel
}

// transactOnce sends the locks with fn's first query, and their release with the commit.
func (w *writer) transactOnce(ctx context.Context, fn func(*pipeline) error) error {
	tx := &pipeline{conn: w.conn}
	if !w.locked {
		// The session-level locks are taken in a transaction of their own. In fn's, the snapshot would be older than
		// the wait for them.
		tx.queue("BEGIN")
		tx.queue("SELECT lock_boards(coalesce($1::bigint[], '{}'))", w.boards)
		tx.queue("COMMIT").Exec(setOnSuccess(&w.locked))
	}
	tx.queue("BEGIN ISOLATION LEVEL " + string(w.isolation))
	if w.shared {
		tx.queue(sharedTimeout)
	}
	err := fn(tx)
	committed := false
	if err == nil {
		tx.queue("COMMIT").Exec(setOnSuccess(&committed))
		tx.queue(releaseLocks)
	}
	// A statement that fn left queued came before fn's own error, and may be the check of a role.
	err = cmp.Or(tx.flush(ctx), err)

	if committed {
		w.counted.commits.Add(1)
		w.unlocked = err == nil
		return nil
	}
	if w.conn.PgConn().TxStatus() != 'I' {
		if _, failure := w.conn.Exec(ctx, "ROLLBACK"); failure != nil {
			_ = w.conn.Close(ctx)
		}
	}
	return err
}

func (w *writer) unlock(ctx context.Context) {
	if w.unlocked {
		return
	}
	if _, err := w.conn.Exec(ctx, releaseLocks); err != nil {
		_ = w.conn.Close(ctx) // which releases them too
	}
}

func setOnSuccess(flag *bool) func(pgconn.CommandTag) error {
	return func(pgconn.CommandTag) error {
		*flag = true
		return nil
	}
}

// evictStalledHolders frees the boards for the next attempt. It returns errLocked if it found nobody to
// evict, and otherwise an error for the batch, so that the log says what was done.
func evictStalledHolders(ctx context.Context, conn *pgx.Conn, boards []int64) error {
	evicted, err := dbgen.New(conn).LocksEvict(ctx, dbgen.LocksEvictParams{BoardIDs: boards, Silence: longestSilence})
	switch {
	case err != nil:
		return fmt.Errorf("%w: look for stalled holders: %w", ErrBusy, err)
	case evicted > 0:
		return fmt.Errorf("%w: ended %d stalled sessions that held boards %v", ErrBusy, evicted, boards)
	}
	return errLocked
}
