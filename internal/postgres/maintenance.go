package postgres

import (
	"context"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/db"
)

// Dial opens one connection, to a database that may be empty or at any version.
func Dial(ctx context.Context, url string) (*pgx.Conn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	conn, err := pgx.ConnectConfig(ctx, config.ConnConfig)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err := checkOwnSession(ctx, conn.PgConn(), &config.ConnConfig.Config); err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// HoldMigrations checks that Laneway can run on the database. Until conn is closed,
// instances and commands that start on it wait.
func HoldMigrations(ctx context.Context, conn *pgx.Conn) error {
	if err := checkServer(ctx, conn); err != nil {
		return err
	}
	if err := awaitMigrationLock(ctx, conn); err != nil {
		return fmt.Errorf("wait for another instance to finish migrating: %w", err)
	}
	return nil
}

// LatestVersion is the one that Migrate brings a database to.
func LatestVersion() uint { return latestIn(db.Migrations) }

// latestIn counts the migrations, which are numbered from 1 without gaps.
func latestIn(files fs.FS) uint {
	names, _ := fs.Glob(files, "migrations/*.up.sql") // Only a malformed pattern fails.
	return uint(len(names))
}
