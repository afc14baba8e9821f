package postgres

import (
	"context"
	"errors"
	"fmt"
	"time"
)

var (
	ErrDiskFull = errors.New("the database's disk is full")
	ErrBlocked  = errors.New("the database is blocked")
)

const (
	// diskFullFor outlasts the pause between two checks, each of which tries the disk again.
	diskFullFor  = 6 * time.Second
	blockedAfter = time.Second
)

// Check returns why the database cannot serve this program, or nil if it can. It takes no lock that a request needs,
// and uses the pool that requests cannot exhaust, so that a busy database does not pass for a lost one.
func (db *DB) Check(ctx context.Context) error {
	var version uint
	var epoch string
	var writable, awaitsStandby bool
	err := db.jobs.QueryRow(ctx, `
		SELECT `+appliedVersion+`, current_epoch(), current_setting('transaction_read_only') = 'off', EXISTS (
			SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND state_change < now() - interval '5s'
		)`).Scan(&version, &epoch, &writable, &awaitsStandby)
	if err != nil {
		return err
	}
	db.server.noteEpoch(epoch)
	if err := checkVersion(version, LatestVersion()); err != nil {
		return err
	}
	switch {
	case !writable:
		return ErrReadOnly
	case awaitsStandby:
		return fmt.Errorf("%w: commits are waiting for a synchronous standby", ErrBlocked)
	case time.Since(time.Unix(0, db.server.diskFullAt.Load())) < diskFullFor:
		// If the disk has no room for this megabyte, the error is recorded as any statement's is. So we stay unready
		// even when no requests come.
		_, _ = db.jobs.Exec(ctx, "CREATE TEMPORARY TABLE disk_probe ON COMMIT DROP AS SELECT generate_series(1, 30000)")
		return ErrDiskFull
	}
	holders, err := lastingHolders(ctx, db.jobs, ownNames(), writeBlockingLock, blockedAfter)
	if holders != "" {
		return fmt.Errorf("%w: its tables are locked by %s", ErrBlocked, holders)
	}
	return err
}
