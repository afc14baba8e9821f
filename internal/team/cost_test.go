package team_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/laneway/internal/testkit"
)

func TestJoiningOrLeavingReadsNoOtherMembers(t *testing.T) {
	t.Parallel()
	sql := testkit.StartFresh(t).SQL
	const boards = 10
	sql.Exec(`
		INSERT INTO users (email, name, handle, password_hash) SELECT n || '@example.com', 'User', 'user' || n, '' FROM generate_series(1, 300) n;
		SELECT create_team(1, 'Team');
		INSERT INTO team_members SELECT 1, id FROM users WHERE id > 2`)
	sql.Exec("SELECT set_team_grant(1, create_board(1, 'Board'), 1, 'editor') FROM generate_series(1, $1::integer)", boards)
	sql.Exec("ANALYZE")

	const readSoFar = `
		SELECT sum(pg_stat_get_xact_tuples_returned(id))::integer
		FROM (SELECT indexrelid FROM pg_index WHERE indrelid = 'members'::regclass UNION SELECT 'members'::regclass) relations (id)`
	for _, change := range []string{"SELECT set_team_member(1, 1, 2)", "SELECT remove_team_member(1, 1, 2)"} {
		var before, after int
		batch := &pgx.Batch{}
		batch.Queue("SELECT set_config('enable_seqscan', 'off', true), set_config('plan_cache_mode', 'force_generic_plan', true)") // as the server's are
		batch.Queue(readSoFar).QueryRow(func(row pgx.Row) error { return row.Scan(&before) })
		batch.Queue(change)
		batch.Queue("SET CONSTRAINTS ALL IMMEDIATE") // what the commit would do
		batch.Queue(readSoFar).QueryRow(func(row pgx.Row) error { return row.Scan(&after) })
		testkit.Check(t, pgx.BeginFunc(t.Context(), sql.Pool, func(tx pgx.Tx) error { return tx.SendBatch(t.Context(), batch).Close() }))
		if read := after - before; read == 0 || read > 5*boards {
			t.Errorf("%s read %d rows of members, for %d boards", change, read, boards)
		}
	}
}
