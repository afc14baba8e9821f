package postgres_test

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func TestPendingMigrationsCommitTogether(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	sql := testkit.Connect(t, url)
	sql.Exec("SELECT create_user('owner@example.com', 'Owner', 'hash', true); SELECT create_board(1, 'Before')")
	// The update leaves a deferred trigger pending on the table that is then altered.
	steps := []string{"UPDATE boards SET name = 'After'", "ALTER TABLE boards ADD novelty text"}

	err := migrateWith(t, url, testkit.NextRelease(t, append(steps, "SELECT 1 / 0")...))
	testkit.Equal(t, fmt.Sprint("names the file in ", err), strings.Contains(fmt.Sprint(err), fmt.Sprint("migration ", postgres.LatestVersion()+3)), true)
	testkit.Equal(t, "after a failure", testkit.Value[string](sql, "SELECT name || version FROM boards, schema_migrations"), fmt.Sprint("Before", postgres.LatestVersion()))

	steps = append(steps, "ALTER TYPE wip_mode ADD VALUE 'strict'", "UPDATE boards SET novelty = 'strict'::wip_mode")
	testkit.Check(t, migrateWith(t, url, testkit.NextRelease(t, steps...)))
	testkit.Equal(t, "with an enum's new value", testkit.Value[string](sql, "SELECT name || novelty FROM boards"), "Afterstrict")
}

func TestAMigrationGetsThroughSteadyTraffic(t *testing.T) {
	t.Parallel()
	url := testkit.Database(t)
	sql := testkit.Connect(t, url+"&pool_max_conns=4")
	ctx, stop := context.WithCancel(t.Context())
	var traffic sync.WaitGroup
	defer traffic.Wait()
	defer stop()
	var served atomic.Int64
	for range 4 {
		traffic.Go(func() {
			for ctx.Err() == nil { // Each takes tables in the reverse of the migrator's order.
				_, _ = sql.Pool.Exec(context.Background(), "SELECT FROM cards; SELECT pg_sleep(0.01); SELECT FROM boards; SELECT FROM users")
				served.Add(1)
			}
		})
	}
	testkit.Eventually(t, "traffic flows", func() bool { return served.Load() > 8 })

	testkit.Check(t, migrateWith(t, url, testkit.NextRelease(t, "ALTER TABLE cards ADD novelty text")))
}

func TestAnOlderProgramCannotWrite(t *testing.T) {
	f := newFixture(t)
	// The first release did not say which version it knew. These were among its settings.
	first := f.connect("SET plan_cache_mode = force_generic_plan; SET lock_timeout = '5s'; SET idle_in_transaction_session_timeout = '1min'")
	current := f.connect(fmt.Sprint("SET laneway.schema_version = ", postgres.LatestVersion()))
	const write = "SELECT create_card(1, 1, 'Card')"
	_, err := current.Exec(t.Context(), write)
	testkit.Check(t, err)

	testkit.Check(t, migrateWith(t, f.url, testkit.NextRelease(t, "SELECT")))

	for _, statement := range []string{write, "UPDATE cards SET title = 'Changed'", "DELETE FROM credentials", "SELECT create_board(1, 'Board')"} {
		_, firstErr := first.Exec(t.Context(), statement)
		_, currentErr := current.Exec(t.Context(), statement)
		for _, err := range []error{firstErr, currentErr} {
			if refusal, _ := postgres.Explain(err); refusal.Status != http.StatusServiceUnavailable || !strings.Contains(refusal.Message, "upgraded") {
				t.Errorf("%s: %v is explained as %+v", statement, err, refusal)
			}
		}
	}
	testkit.Eventually(t, "the pools know", func() bool { return errors.Is(f.db.Check(t.Context()), postgres.ErrNewerDatabase) })
	f.sql.Exec(write) // as from psql
}
