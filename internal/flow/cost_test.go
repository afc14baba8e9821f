package flow_test

import (
	"fmt"
	"testing"
	"time"

	"example.com/laneway/internal/testkit"
)

func TestCostFollowsTheRangeAndNotTheHistory(t *testing.T) {
	t.Parallel()
	const oldCards = 4000
	url := testkit.Database(t)
	stats := testkit.Connect(t, url+"&pool_max_conns=1")
	// A connection reports what it has read when it closes, so each step has an instance of its own.
	rowsRead := func(name string, step func(t *testing.T, app *testkit.Instance)) int {
		const total = `SELECT (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = ANY ($1))
			+ (SELECT sum(seq_tup_read) FROM pg_stat_user_tables WHERE relname = ANY ($1))`
		tables := []string{"memberships", "cards", "exits", "changes"}
		before := testkit.Value[int](stats, total, tables)
		t.Run(name, func(t *testing.T) { step(t, testkit.StartOn(t, url)) })
		testkit.Eventually(t, "its connections have closed", func() bool {
			return testkit.Value[bool](stats, "SELECT count(*) = 1 FROM pg_stat_activity WHERE datname = current_database()")
		})
		return testkit.Value[int](stats, total, tables) - before
	}

	var b *pastBoard
	rowsRead("history", func(t *testing.T, app *testkit.Instance) {
		b = newBoard(t, app, app.User("Owner"), usualColumns).endingToday()
		b.finishMany(app.SQL, oldCards, -400, 3)
		b.finishMany(app.SQL, 10, -5, 3)
		b.card("Doing -9")
		app.SQL.Exec("ANALYZE")
	})
	asking := func(routes ...string) int {
		return rowsRead(routes[0], func(t *testing.T, app *testkit.Instance) {
			owner := b.owner.On(app)
			owner.T = t
			for _, route := range routes {
				owner.Do(fmt.Sprintf("GET /boards/%d/%s", b.ID, route), nil).OK()
			}
		})
	}
	if rows := asking("flow?compare=true", "forecast?cards=5", "replay?at="+b.dayZero.AddDate(0, 0, -30).Format(time.RFC3339)); rows > oldCards/4 {
		t.Errorf("%d rows were read for recent days", rows)
	}
	// The latest 1,000 of those in Done and of those that left it, and two visits for each of 1,000.
	if rows := asking("old-cards"); rows < 4000 || rows > 5000 {
		t.Errorf("%d rows were read for old cards", rows)
	}
}
