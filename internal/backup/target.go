package backup

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/postgres"
)

// checkTarget refuses a database that is in use, that is another program's, or that holds data when replace is not set.
func checkTarget(ctx context.Context, conn *pgx.Conn, own string, replace bool) error {
	if err := checkAlone(ctx, conn); err != nil {
		return err
	}
	tables, err := texts(ctx, conn, `
		SELECT oid::regclass::text FROM pg_class
		WHERE relkind IN ('r', 'p') AND relnamespace IN (SELECT oid FROM pg_namespace WHERE nspname = ANY ($1))
		  AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid AND deptype = 'e')
		ORDER BY 1`, schemasWith(own))
	if err != nil || len(tables) == 0 {
		return err
	}
	if ours, err := holdsLaneway(ctx, conn); err != nil {
		return err
	} else if !ours {
		return fmt.Errorf("the database has tables that are not Laneway's, such as %s; restore into one of its own", tables[0])
	}
	if replace {
		return nil
	}
	for _, table := range tables {
		if slices.Contains(filledWithoutUsers, table) || strings.HasPrefix(table, postgres.JobSchema+".") {
			continue
		}
		var filled bool
		if err := conn.QueryRow(ctx, "SELECT EXISTS (TABLE "+table+")").Scan(&filled); err != nil {
			return err
		} else if filled {
			return ErrHoldsData
		}
	}
	return nil
}

// filledWithoutUsers are the tables that, like the job queue, get rows even on a server that nobody has an account on.
var filledWithoutUsers = []string{"schema_migrations", "secrets", "instance_settings", "file_limits", "invitations", "sign_in_failures", "analytics_keys.board_ids"}

func holdsLaneway(ctx context.Context, conn *pgx.Conn) (ours bool, err error) {
	err = conn.QueryRow(ctx, `
		SELECT to_regclass('schema_migrations') IS NOT NULL
		   AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = to_regclass('secrets') AND attname = 'lock_salt')`).Scan(&ours)
	return ours, err
}

// disconnectGrace is how long a connection that was just closed may still be listed.
const disconnectGrace = 3 * time.Second

// checkAlone refuses while an instance is connected: it would keep the old secrets, and revisions that no longer exist.
// One may have another role or another name than ours, but hardly both.
func checkAlone(ctx context.Context, conn *pgx.Conn) error {
	for deadline := time.Now().Add(disconnectGrace); ; time.Sleep(50 * time.Millisecond) {
		if _, err := conn.Exec(ctx, "SELECT pg_stat_clear_snapshot()"); err != nil {
			return err
		}
		others, err := texts(ctx, conn, `
			SELECT format('%s of %s from %s', count(*), to_json(application_name), coalesce(host(client_addr), 'this machine'))
			FROM pg_stat_activity
			WHERE datname = current_database() AND pid <> pg_backend_pid() AND (usename = session_user OR application_name LIKE 'laneway%')
			GROUP BY application_name, client_addr ORDER BY 1`)
		if err != nil || len(others) == 0 {
			return err
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("the database is in use, so stop every Laneway instance and close these connections: %s", strings.Join(others, ", "))
		}
	}
}

func texts(ctx context.Context, conn *pgx.Conn, sql string, args ...any) ([]string, error) {
	rows, _ := conn.Query(ctx, sql, args...)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
