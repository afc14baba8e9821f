package postgres

import (
	"context"
	"errors"
	"io"

	"github.com/golang-migrate/migrate/v4/database"
	"github.com/jackc/pgx/v5"
)

// migrationDriver has golang-migrate work inside our transaction. Its own driver commits a file and its
// version apart, which leaves a crash between the two to be sorted out by hand.
type migrationDriver struct {
	ctx context.Context //nolint:containedctx // the interface passes none
	tx  pgx.Tx
}

// Run ends by firing the file's deferred triggers, since a table that has any pending cannot be altered.
func (d migrationDriver) Run(file io.Reader) error {
	sql, err := io.ReadAll(file)
	if err == nil {
		_, err = d.tx.Exec(d.ctx, string(sql)+"\n;SET CONSTRAINTS ALL IMMEDIATE; SET CONSTRAINTS ALL DEFERRED")
	}
	return err
}

// SetVersion has no use for the dirty mark, as a failure rolls everything back.
// TRUNCATE hides the old version even from older snapshots, which refuse_older_program relies on.
func (d migrationDriver) SetVersion(version int, dirty bool) error {
	if dirty {
		return nil
	}
	_, err := d.tx.Exec(d.ctx, `
		CREATE TABLE IF NOT EXISTS schema_migrations (version bigint PRIMARY KEY, dirty boolean NOT NULL);
		TRUNCATE schema_migrations`)
	if err == nil {
		_, err = d.tx.Exec(d.ctx, "INSERT INTO schema_migrations VALUES ($1, false)", version)
	}
	return err
}

func (d migrationDriver) Version() (version int, dirty bool, err error) {
	applied, err := schemaVersion(d.ctx, d.tx.Conn())
	if applied == 0 {
		return database.NilVersion, false, err
	}
	return int(applied), false, err
}

func (migrationDriver) Lock() error                          { return nil }
func (migrationDriver) Unlock() error                        { return nil }
func (migrationDriver) Close() error                         { return nil }
func (migrationDriver) Drop() error                          { return errors.ErrUnsupported }
func (migrationDriver) Open(string) (database.Driver, error) { return nil, errors.ErrUnsupported }

// appliedVersion allows for the dirty mark, which an earlier release left on a migration that it had rolled back.
const appliedVersion = "(SELECT coalesce(max(version - dirty::integer), 0) FROM schema_migrations)"

// schemaVersion is 0 for an empty database.
func schemaVersion(ctx context.Context, conn *pgx.Conn) (version uint, err error) {
	var exists bool
	err = conn.QueryRow(ctx, "SELECT to_regclass(quote_ident(current_schema()) || '.schema_migrations') IS NOT NULL").Scan(&exists)
	if exists {
		err = conn.QueryRow(ctx, "SELECT "+appliedVersion).Scan(&version)
	}
	return version, err
}
