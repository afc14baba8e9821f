package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5/pgconn"
)

// ErrSharedSessions means that a pooler passes our sessions from client to client.
var ErrSharedSessions = errors.New("the database is behind a connection pooler in transaction or statement mode. " +
	"Laneway needs sessions of its own, for LISTEN and for its locks: connect to PostgreSQL directly, " +
	"or set pool_mode = session for this database in PgBouncer")

// checkOwnSession asks which PostgreSQL process answers, since poolers do not tell their mode.
// It leaves no lock, setting or prepared statement behind for another client to inherit.
func checkOwnSession(ctx context.Context, first *pgconn.PgConn, config *pgconn.Config) error {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()

	process, err := processAfter(ctx, first, "")
	if err != nil || process == strconv.FormatUint(uint64(first.PID()), 10) {
		return err // a pooler greets its clients with made-up ids
	}
	second, err := pgconn.ConnectConfig(ctx, config)
	if err != nil {
		return err
	}
	defer second.Close(ctx)

	// A pooler that reuses the latest session gives ours to the second client. One that takes
	// them in turn gives us another. On a busy pooler either may miss once, by chance.
	for range 10 {
		theirs, err := processAfter(ctx, second, "BEGIN;")
		if theirs == process || sqlState(err) == "08P01" { // statement mode calls BEGIN a protocol violation
			_, _ = processAfter(ctx, second, "ROLLBACK;") // or the pooler would drop the session
			return ErrSharedSessions
		}
		if err == nil {
			_, err = processAfter(ctx, second, "ROLLBACK;")
		}
		if err != nil {
			return fmt.Errorf("get a second session from the connection pooler: %w", err)
		}
		for range 2 {
			ours, err := processAfter(ctx, first, "")
			if err != nil {
				return err
			}
			if ours != process {
				return ErrSharedSessions
			}
		}
	}
	return nil
}

func processAfter(ctx context.Context, conn *pgconn.PgConn, statement string) (id string, err error) {
	row, err := lastRow(ctx, conn, statement+"SELECT pg_backend_pid()")
	if err != nil {
		return "", err
	}
	return row[0], nil
}
