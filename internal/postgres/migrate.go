package postgres

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/golang-migrate/migrate/v4"
	"github.com/golang-migrate/migrate/v4/database"
	migratepgx "github.com/golang-migrate/migrate/v4/database/pgx/v5"
	"github.com/golang-migrate/migrate/v4/source"
	"github.com/golang-migrate/migrate/v4/source/iofs"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"

	"example.com/laneway/db"
)

// ErrNewerDatabase means that a later release has migrated the database.
var ErrNewerDatabase = errors.New("the database is newer than this program")

const migrationLock = 0x6c616e65776179 // "laneway"

// Migrate brings the database up to date and returns its version.
// Any number of instances may call it at once.
func Migrate(ctx context.Context, url string) (uint, error) {
	return migrateFrom(ctx, url, db.Migrations)
}

func migrateFrom(ctx context.Context, url string, files fs.FS) (uint, error) {
	config, err := parseURL(url)
	if err != nil {
		return 0, err
	}
	conn, err := Dial(ctx, url)
	if err != nil {
		return 0, err
	}
	defer conn.Close(context.WithoutCancel(ctx))

	if err := HoldMigrations(ctx, conn); err != nil {
		return 0, err
	}

	migrations, err := iofs.New(files, "migrations")
	if err != nil {
		return 0, err
	}
	pool := stdlib.OpenDB(*config.ConnConfig)
	defer pool.Close()
	driver, err := migratepgx.WithInstance(pool, &migratepgx.Config{})
	if err != nil {
		return 0, fmt.Errorf("prepare to migrate: %w", err)
	}
	defer driver.Close()
	migrator, err := migrate.NewWithInstance("iofs", selfClearing{migrations}, "pgx5", driver)
	if err != nil {
		return 0, err
	}
	latest := latestIn(files)
	if err := migrateUp(migrator, latest); err != nil {
		return latest, err
	}
	return latest, migrateJobs(ctx, config)
}

func migrateUp(migrator *migrate.Migrate, latest uint) error {
	version, dirty, err := migrator.Version()
	switch {
	case err != nil && !errors.Is(err, migrate.ErrNilVersion):
		return err
	case version > latest:
		return fmt.Errorf("%w: its schema is at version %d, and this program knows up to %d; install a newer Laneway",
			ErrNewerDatabase, version, latest)
	case dirty:
		// It failed or was cut off. Had it committed, it would have cleared the mark itself.
		version--
		if err := migrator.Force(cmp.Or(int(version), database.NilVersion)); err != nil {
			return err
		}
	}

	for ; version < latest; version++ {
		err := migrator.Steps(1)
		if failure, ok := errors.AsType[database.Error](err); ok {
			err = failure.OrigErr // without the file's whole text
		}
		if err != nil {
			return fmt.Errorf("migration %d failed, and will be tried again at the next start: %w", version+1, err)
		}
	}
	return nil
}

// selfClearing ends each migration by clearing the dirty mark, in the migration's own
// transaction. golang-migrate would do it in another, and leave a crash between the two to be
// sorted out by hand.
type selfClearing struct{ source.Driver }

func (s selfClearing) ReadUp(version uint) (io.ReadCloser, string, error) {
	file, name, err := s.Driver.ReadUp(version)
	if err != nil {
		return nil, "", err
	}
	return struct {
		io.Reader
		io.Closer
	}{io.MultiReader(file, strings.NewReader("\n;UPDATE schema_migrations SET dirty = false")), file}, name, nil
}

// awaitMigrationLock polls, because a statement that waited would hold a snapshot,
// and CREATE INDEX CONCURRENTLY in the other instance would wait for that in turn.
func awaitMigrationLock(ctx context.Context, conn *pgx.Conn) error {
	for {
		var locked bool
		if err := conn.QueryRow(ctx, "SELECT pg_try_advisory_lock($1)", migrationLock).Scan(&locked); err != nil || locked {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func checkServer(ctx context.Context, conn *pgx.Conn) error {
	var recent, utf8, icu, trigrams bool
	err := conn.QueryRow(ctx, `
		SELECT current_setting('server_version_num')::integer >= 150000,
		       current_setting('server_encoding') = 'UTF8',
		       EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu'),
		       EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pg_trgm')`,
	).Scan(&recent, &utf8, &icu, &trigrams)
	switch {
	case err != nil:
		return fmt.Errorf("examine the database: %w", err)
	case !recent:
		return errors.New("the database must be PostgreSQL 15 or later")
	case !utf8:
		return errors.New("the database must be encoded as UTF8: create it with CREATE DATABASE … ENCODING 'UTF8' TEMPLATE template0")
	case !icu:
		return errors.New("the database must be a PostgreSQL built with ICU, as the usual packages are")
	case !trigrams:
		return errors.New("the database lacks the pg_trgm extension: install PostgreSQL's contrib package")
	}
	return nil
}
