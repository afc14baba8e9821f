package postgres

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// A role or a database may have other defaults than the ones that Laneway's SQL assumes.
// These are set after connecting, since poolers refuse startup parameters that they do not know.
const pinnedSettings = `
	SET default_transaction_isolation = 'read committed';
	SET default_transaction_deferrable = off;
	SET client_encoding = 'UTF8';
	SET standard_conforming_strings = on;
	SET timezone = 'UTC';
	SET datestyle = ISO;
	SET intervalstyle = postgres;
	SET statement_timeout = 0;
	SET idle_session_timeout = 0;
	SELECT set_config('transaction_timeout', '0', false) WHERE current_setting('server_version_num')::integer >= 170000;`

// Laneway's schema is the one that has its tables or, in an empty database, the first on the
// role's own search path. The migrations also need the schema of pg_trgm.
const pinnedSearchPath = `
	SELECT set_config('search_path', concat_ws(', ', quote_ident(coalesce(ours, current_schema(), 'public')), trigrams), false)
	FROM (SELECT (
		SELECT n.nspname FROM pg_class c
		JOIN pg_namespace n ON n.oid = c.relnamespace
		JOIN pg_attribute a ON a.attrelid = c.oid AND a.attname = 'lock_salt'
		WHERE c.relname = 'secrets' AND c.relpersistence = 'p' AND pg_has_role(c.relowner, 'USAGE')
		ORDER BY pg_table_is_visible(c.oid) DESC LIMIT 1
	), (
		SELECT extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'pg_trgm'
	)) schemas (ours, trigrams);`

// UseSchema points conn's search path at Laneway's schema, wherever that is now, and returns its name.
func UseSchema(ctx context.Context, conn *pgx.Conn) (string, error) {
	if _, err := conn.Exec(ctx, "RESET search_path;"+pinnedSearchPath); err != nil {
		return "", fmt.Errorf("find Laneway's schema: %w", err)
	}
	var schema string
	err := conn.QueryRow(ctx, "SELECT current_schema()").Scan(&schema)
	return schema, err
}

// ErrReadOnly means that the address leads to a standby, or to a server that has been made read-only.
var ErrReadOnly = errors.New("the database is read-only, as a standby is, and Laneway needs the primary")

// requireWritable is libpq's target_session_attrs=read-write, so a URL with several hosts finds the primary.
func requireWritable(ctx context.Context, conn *pgconn.PgConn) error {
	err := pgconn.ValidateConnectTargetSessionAttrsReadWrite(ctx, conn)
	if errors.Is(err, pgconn.ErrReadOnlyConnection) {
		return ErrReadOnly
	}
	return err
}

// lastRow runs statements without preparing them, and returns the row that the last one gives.
func lastRow(ctx context.Context, conn *pgconn.PgConn, statements string) ([]string, error) {
	results, err := conn.Exec(ctx, statements).ReadAll()
	if err != nil {
		return nil, err
	}
	rows := results[len(results)-1].Rows
	if len(rows) == 0 {
		return nil, pgx.ErrNoRows
	}
	values := make([]string, len(rows[0]))
	for i, value := range rows[0] {
		values[i] = string(value)
	}
	return values, nil
}
