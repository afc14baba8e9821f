package main

import (
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestAPoolerThatSharesSessionsIsRefused(t *testing.T) {
	t.Parallel()
	for name, settings := range map[string]string{
		"transaction":     "pool_mode = transaction",
		"statement":       "pool_mode = statement",
		"one session":     "pool_mode = transaction\ndefault_pool_size = 1",
		"taken in turn":   "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 2",
		"many, in a ring": "pool_mode = transaction\nserver_round_robin = 1\nmin_pool_size = 5",
	} {
		t.Run(name, func(t *testing.T) {
			direct := testkit.EmptyDatabase(t, "")
			pooled, _ := testkit.PgBouncer(t, direct, settings)
			for _, args := range [][]string{{"serve"}, {"migrate"}, {"analyst", "list"}, {"backup", t.TempDir() + "/backup"}} {
				printed, succeeded := run(t, []string{"DATABASE_URL=" + pooled}, "", args...)
				if succeeded || !strings.Contains(printed, "pooler in transaction or statement mode") || !strings.Contains(printed, "pool_mode = session") {
					t.Errorf("%v printed %q, want the reason and the cure", args, printed)
				}
			}
			testkit.Equal(t, "what was created or locked", testkit.Column[string](testkit.Connect(t, direct), `
				SELECT tablename::text FROM pg_tables WHERE schemaname NOT IN ('pg_catalog', 'information_schema')
				UNION ALL
				SELECT 'a lock' FROM pg_locks l JOIN pg_database d ON d.oid = l.database
				WHERE locktype = 'advisory' AND datname = current_database()`), nil)
		})
	}
}

func TestAPoolerInSessionModeWorks(t *testing.T) {
	t.Parallel()
	direct := testkit.EmptyDatabase(t, "")
	pooled, _ := testkit.PgBouncer(t, direct, "pool_mode = session\ndefault_pool_size = 19")
	env := []string{"DATABASE_URL=" + pooled}
	url, _, stop := serve(t, env)
	defer stop()

	app := testkit.Remote(t, url, direct, new(http.Transport))
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)
	card := owner.NewCard(board.Todo, "a")
	testkit.Equal(t, "the change that was heard", socket.Expect("changed").CardIDs, []int64{card.ID})
	owner.DoAtRoot("GET /readyz", nil).OK()

	printed, _ := run(t, env, testkit.Password, "user", "add", "--email", "admin@example.com", "--name", "Admin", "--password-stdin")
	testkit.Equal(t, "a command beside the server", printed, "Created user 2, admin@example.com.")
}
