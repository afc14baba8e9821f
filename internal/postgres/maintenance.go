package postgres

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
)

// Dial opens one connection, to a database that may be empty, at any version, or a standby.
func Dial(ctx context.Context, url string) (*pgx.Conn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	return dial(ctx, config.ConnConfig)
}

// DialToMigrate is Dial for a writable database that Laneway can run on. Until the connection
// is closed, instances and commands that start on that database wait.
func DialToMigrate(ctx context.Context, url string, log *slog.Logger) (*pgx.Conn, error) {
	config, err := parseURL(url)
	if err != nil {
		return nil, err
	}
	config.ConnConfig.ValidateConnect = requireWritable
	config.ConnConfig.RuntimeParams["application_name"] += migratorSuffix
	conn, err := dial(ctx, config.ConnConfig)
	if err != nil {
		return nil, err
	}
	if err = checkServer(ctx, conn); err == nil {
		err = awaitMigrationLock(ctx, conn, log)
	}
	if err == nil {
		_, err = UseSchema(ctx, conn) // a restore may have moved it meanwhile
	}
	if err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

// migratorSuffix ends the application_name of a connection that migrates or restores.
const migratorSuffix = " migrator"

func dial(ctx context.Context, config *pgx.ConnConfig) (*pgx.Conn, error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return nil, fmt.Errorf("connect to the database: %w", err)
	}
	if err = checkOwnSession(ctx, conn.PgConn(), &config.Config); err == nil {
		_, err = conn.Exec(ctx, pinnedSettings+pinnedSearchPath)
	}
	if err != nil {
		_ = conn.Close(ctx)
		return nil, err
	}
	return conn, nil
}

func checkServer(ctx context.Context, conn *pgx.Conn) error {
	var recent, utf8, icu, trigrams bool
	var forbidden *string
	err := conn.QueryRow(ctx, `
		SELECT current_setting('server_version_num')::integer >= 150000,
		       current_setting('server_encoding') = 'UTF8',
		       EXISTS (SELECT FROM pg_collation WHERE collname = 'und-x-icu'),
		       EXISTS (SELECT FROM pg_available_extensions WHERE name = 'pg_trgm'),
		       (SELECT format('GRANT USAGE ON SCHEMA %s TO %I', extnamespace::regnamespace, current_user)
		        FROM pg_extension WHERE extname = 'pg_trgm' AND NOT has_schema_privilege(extnamespace, 'USAGE'))`,
	).Scan(&recent, &utf8, &icu, &trigrams, &forbidden)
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
	case forbidden != nil:
		return errors.New("the pg_trgm extension is in a schema that Laneway's role may not use: have an administrator run " + *forbidden)
	}
	return nil
}
