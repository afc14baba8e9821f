package postgres

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/dbgen"
)

// describeSession names a row of pg_locks l and pg_stat_activity a, for a log. It leaves out the query, which may hold a secret.
const describeSession = `coalesce('process ' || l.pid || ' of role ' || coalesce(a.usename, 'none') || ', application ' || a.application_name,
	'a prepared transaction')`

// These match the names of lock modes.
const (
	anyLock           = ""
	writeBlockingLock = "^(Share|ShareRowExclusive|Exclusive|AccessExclusive)Lock$"
)

// lastingHolders names the transactions that hold or wait for a lock on one of Laneway's tables, both now
// and after the wait. It looks twice because PostgreSQL does not tell when another role's transaction began.
func lastingHolders(ctx context.Context, db dbgen.DBTX, names []string, modes string, wait time.Duration) (string, error) {
	type holder struct{ Transaction, Description string }
	look := func(among []string) (transactions, descriptions []string, err error) {
		rows, _ := db.Query(ctx, `
			SELECT DISTINCT l.virtualtransaction, `+describeSession+`
			FROM pg_locks l
			JOIN pg_database d ON d.oid = l.database AND d.datname = current_database()
			JOIN pg_class c ON c.oid = l.relation AND c.relkind IN ('r', 'p')
			JOIN pg_namespace n ON n.oid = c.relnamespace
			LEFT JOIN pg_stat_activity a USING (pid)
			WHERE (n.nspname = current_schema() AND c.relname = ANY ($1) OR n.nspname = $2)
			  AND l.mode ~ $3 AND l.mode <> 'SIReadLock' AND ($4::text[] IS NULL OR l.virtualtransaction = ANY ($4))
			ORDER BY 2`, names, JobSchema, modes, among)
		holders, err := pgx.CollectRows(rows, pgx.RowToStructByPos[holder])
		for _, h := range holders {
			transactions, descriptions = append(transactions, h.Transaction), append(descriptions, h.Description)
		}
		return transactions, descriptions, err
	}

	first, _, err := look(nil)
	if err != nil || len(first) == 0 {
		return "", err
	}
	if err := pause(ctx, wait); err != nil {
		return "", err
	}
	_, lasting, err := look(first)
	return strings.Join(lasting, "; "), err
}
