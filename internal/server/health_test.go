package server_test

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestReadinessAndTheLogNameWhatIsWrongWithTheDatabase(t *testing.T) {
	t.Parallel()
	log := new(testkit.Log)
	app := testkit.Start(t, func(c *server.Config) { c.Log = slog.New(slog.NewTextHandler(log, nil)) })
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	awaitFailing := func(check, logged string) {
		t.Helper()
		testkit.Eventually(t, check+" fails, and is logged", func() bool {
			var checks map[string]bool
			reply := owner.DoAtRoot("GET /readyz", nil)
			testkit.Check(t, json.Unmarshal(reply.Body, &checks))
			passed, named := checks[check]
			return reply.Status == http.StatusServiceUnavailable && named && !passed && strings.Contains(log.String(), logged)
		})
	}
	awaitReady := func() {
		t.Helper()
		testkit.Eventually(t, "it is ready", func() bool { return owner.DoAtRoot("GET /readyz", nil).Status == http.StatusOK })
	}

	tx, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer tx.Rollback(t.Context()) //nolint:errcheck // for a test that fails before it does so
	_, err = tx.Exec(t.Context(), "LOCK TABLE cards IN SHARE MODE")
	testkit.Check(t, err)
	awaitFailing("unblocked", fmt.Sprint("locked by process ", tx.Conn().PgConn().PID()))
	testkit.Check(t, tx.Rollback(t.Context()))
	awaitReady()

	// A test cannot fill a disk, so this raises PostgreSQL's error for it.
	app.SQL.Exec(`
		CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
		CREATE TRIGGER no_room BEFORE INSERT ON cards EXECUTE FUNCTION no_room()`)
	owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), testkit.JSON{"title": "Card"}).Refused(http.StatusServiceUnavailable, "disk_full")
	awaitFailing("disk_space", "disk is full")
	awaitReady()
}
