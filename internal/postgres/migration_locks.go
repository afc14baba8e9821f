package postgres

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"
	"github.com/jackc/pgx/v5"
	"golang.org/x/time/rate"
)

const (
	migrationLock = 0x6c616e65776179 // "laneway"
	// A migrator that has sent nothing for this long has stalled, or lost its network.
	migratorSilence = 15 * time.Second
	// A transaction that outlasts this is not an ordinary request, so a migration does not queue behind it.
	shortTransaction = 200 * time.Millisecond
	logWaitEvery     = 10 * time.Second
)

// awaitMigrationLock polls, so that it can say who holds the lock, and disconnect a holder that has stalled.
func awaitMigrationLock(ctx context.Context, conn *pgx.Conn, log *slog.Logger) error {
	waiting := rate.Sometimes{Interval: logWaitEvery}
	for began := time.Now(); ; {
		var locked bool
		if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", migrationLock).Scan(&locked); err != nil || locked {
			return err
		}
		var holder string
		var ended bool
		err := conn.QueryRow(ctx, `
			SELECT coalesce(string_agg(`+describeSession+`, '; '), ''), coalesce(bool_or(CASE
				WHEN a.usename = session_user AND a.state LIKE 'idle%' AND a.state_change < clock_timestamp() - $2::interval
				THEN pg_terminate_backend(pid)
			END), false)
			FROM pg_locks l JOIN pg_stat_activity a USING (pid)
			WHERE l.locktype = 'advisory' AND l.granted AND (l.classid::bigint << 32) | l.objid::bigint = $1 AND a.datname = current_database()`,
			migrationLock, migratorSilence).Scan(&holder, &ended)
		if err == nil {
			err = pause(ctx, 50*time.Millisecond)
		}
		switch {
		case err != nil:
			return fmt.Errorf("wait for another instance to finish migrating: %w", err)
		case ended:
			log.Warn("disconnected a migrator that had stalled", "session", holder)
		case holder != "" && time.Since(began) > time.Second:
			waiting.Do(func() { log.Info("waiting for another migration or a restore to finish", "session", holder) })
		}
	}
}

// awaitLongTransactions waits without asking for any lock. Every request would queue behind such a wait.
func (m *migration) awaitLongTransactions(ctx context.Context) error {
	waiting := rate.Sometimes{Interval: logWaitEvery}
	for {
		holders, err := lastingHolders(ctx, m.conn, m.names, anyLock, shortTransaction)
		if err != nil || holders == "" {
			return err
		}
		waiting.Do(func() { m.Log.Warn("waiting to migrate until these transactions end", "sessions", holders) })
	}
}

// retryLocks repeats an attempt for as long as it fails to get a lock.
func (m *migration) retryLocks(ctx context.Context, attempt func() error) error {
	pauses := &backoff.ExponentialBackOff{InitialInterval: shortTransaction, Multiplier: 2, RandomizationFactor: 0.5, MaxInterval: 5 * time.Second}
	for {
		err := attempt()
		if sqlState(err) != lockTimeout && !isConflict(err) {
			return err
		}
		holders, failure := lastingHolders(ctx, m.conn, m.names, anyLock, shortTransaction)
		if failure != nil {
			return failure
		}
		m.Log.Warn("a migration did not get its locks, and will try again", "sessions", holders, "error", err)
		if err := pause(ctx, pauses.NextBackOff()); err != nil {
			return err
		}
	}
}

// lockTables takes them all before any work is done, and gives up after a second. A busy instance always has
// a request that holds one table and waits for another that we have. That deadlock is settled in our favour.
func lockTables(ctx context.Context, tx pgx.Tx, names []string) error {
	_, err := tx.Exec(ctx, `DO $$
		DECLARE
			_deadline timestamptz := clock_timestamp() + '1s';
			_table    regclass;
		BEGIN
			FOR _table IN
				SELECT oid FROM pg_class
				WHERE relkind IN ('r', 'p') AND relname = ANY ('{`+strings.Join(names, ",")+`}') AND pg_table_is_visible(oid) ORDER BY oid
			LOOP
				LOOP
					BEGIN
						EXECUTE format('LOCK TABLE %s', _table);
						EXIT;
					EXCEPTION WHEN lock_not_available THEN
						IF clock_timestamp() > _deadline THEN
							RAISE;
						END IF;
						PERFORM pg_stat_clear_snapshot();
						PERFORM pg_cancel_backend(pid) FROM pg_stat_activity
						WHERE datname = current_database() AND usename = session_user AND wait_event_type = 'Lock'
						  AND pid IN (SELECT pid FROM pg_locks WHERE locktype = 'relation' AND granted AND relation IN (
						      SELECT oid FROM pg_class WHERE relkind IN ('r', 'p') AND relnamespace = to_regnamespace(quote_ident(current_schema()))));
					END;
				END LOOP;
			END LOOP;
			PERFORM pg_stat_clear_snapshot();
		END $$`)
	return err
}

func pause(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(d):
		return nil
	}
}
