package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"

	"example.com/laneway/db"
)

// ErrNewerDatabase means that a later release has migrated the database.
var ErrNewerDatabase = errors.New("the database is newer than this program")

// LatestVersion is the one that Migrate brings a database to.
func LatestVersion() uint { return latestIn(db.Migrations) }

// latestIn counts the migrations, which are numbered from 1 without gaps.
func latestIn(files fs.FS) uint {
	names, _ := fs.Glob(files, migrationFiles) // Only a malformed pattern fails.
	return uint(len(names))
}

const migrationFiles = "migrations/*.up.sql"

func checkVersion(version, latest uint) error {
	if version > latest {
		return fmt.Errorf("%w: its schema is at version %d, and this program knows up to %d; install a newer Laneway",
			ErrNewerDatabase, version, latest)
	}
	return nil
}

// Migrate brings the database up to date and returns its version.
// Any number of instances may call it at once.
func Migrate(ctx context.Context, url string) (uint, error) {
	return Migrator{Files: db.Migrations, Log: slog.Default()}.Run(ctx, url)
}

// A Migrator applies the files in a folder named migrations, and logs what it waits for.
type Migrator struct {
	Files fs.FS
	Log   *slog.Logger
}

// A migrator that stalls in a transaction has every table locked, so PostgreSQL soon gives up on it.
const migrationSettings = `
	SET lock_timeout = '100ms';
	SET idle_in_transaction_session_timeout = '10s';`

// Run is like Migrate, with the Migrator's files and log.
func (m Migrator) Run(ctx context.Context, url string) (uint, error) {
	conn, err := DialToMigrate(ctx, url, m.Log)
	if err != nil {
		return 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if _, err := conn.Exec(ctx, migrationSettings); err != nil {
		return 0, err
	}
	run := &migration{Migrator: m, conn: conn, names: objectNames(m.Files), latest: latestIn(m.Files)}

	if err := run.applyPending(ctx); err != nil {
		return 0, err
	}
	if err := run.retryLocks(ctx, func() error { return migrateJobs(ctx, url) }); err != nil {
		return 0, err
	}
	return run.latest, revokeDefaultGrants(ctx, conn, run.names, m.Log)
}

// A migration is one run of a Migrator, which holds the migration lock.
type migration struct {
	Migrator

	conn   *pgx.Conn
	names  []string // of what the files create
	latest uint
}

// applyPending uses one transaction, so running instances meet the old schema or the new, and nothing between.
// The exception is an enum's new value, which PostgreSQL lets no later file use until it is committed.
func (m *migration) applyPending(ctx context.Context) error {
	const unsafeEnumValue = "55P04"
	for target := m.latest; ; {
		version, err := schemaVersion(ctx, m.conn)
		if err != nil {
			return err
		}
		if version >= m.latest {
			return checkVersion(version, m.latest)
		}
		err = m.retryLocks(ctx, func() error {
			if err := m.awaitLongTransactions(ctx); err != nil {
				return err
			}
			return pgx.BeginFunc(ctx, m.conn, func(tx pgx.Tx) error { return m.apply(ctx, tx, version, target) })
		})
		switch {
		case err == nil:
			if version > 0 {
				m.Log.Info("migrated the database", "from", version, "to", target)
			}
			target = m.latest
		case sqlState(err) == unsafeEnumValue && target > version+1:
			target--
		default:
			return err
		}
	}
}

func (m *migration) apply(ctx context.Context, tx pgx.Tx, from, to uint) error {
	if err := lockTables(ctx, tx, m.names); err != nil {
		return err
	}
	files, err := iofs.New(m.Files, "migrations")
	if err != nil {
		return err
	}
	steps, err := migrate.NewWithInstance("iofs", files, "postgres", migrationDriver{ctx, tx})
	if err != nil {
		return err
	}
	for version := from + 1; version <= to; version++ {
		if err := steps.Steps(1); err != nil {
			return fmt.Errorf("migration %d failed, and will be tried again at the next start: %w", version, err)
		}
	}
	if err := revokeDefaultGrants(ctx, tx.Conn(), m.names, m.Log); err != nil || from == 0 {
		return err
	}
	// An older instance learns of the new schema as it reconnects.
	_, err = tx.Exec(ctx, `
		SELECT pg_terminate_backend(pid) FROM pg_stat_activity
		WHERE datname = current_database() AND usename = session_user
		  AND application_name LIKE 'laneway%' AND application_name NOT LIKE '%' || $1 AND pid <> pg_backend_pid()`, migratorSuffix)
	return err
}
