package postgres_test

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgproto3"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

func (f fixture) connect(settings string) *pgx.Conn {
	conn, err := pgx.Connect(f.Context(), f.url)
	testkit.Check(f, err)
	f.Cleanup(func() { _ = conn.Close(context.Background()) })
	_, err = conn.Exec(f.Context(), settings)
	testkit.Check(f, err)
	return conn
}

// holding locks the first board, and sends messages without reading their answers.
func (f fixture) holding(messages ...pgproto3.FrontendMessage) *pgx.Conn {
	conn := f.connect("SELECT lock_boards('{1}')")
	for _, message := range messages {
		conn.PgConn().Frontend().Send(message)
	}
	testkit.Check(f, conn.PgConn().Frontend().Flush())
	return conn
}

func (f fixture) awaitState(conn *pgx.Conn, state, waitEvent string) {
	testkit.Eventually(f, "the holder is "+state, func() bool {
		return testkit.Value[bool](f.sql, "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE (pid, state, wait_event) = ($1, $2, $3))",
			conn.PgConn().PID(), state, waitEvent)
	})
}

func (f fixture) evict(board int64, silence time.Duration) int64 {
	evicted, err := f.db.LocksEvict(f.Context(), dbgen.LocksEvictParams{BoardIDs: []int64{board}, Silence: silence})
	testkit.Check(f, err)
	return evicted
}

func TestASilentHolderIsEvicted(t *testing.T) {
	for name, stall := range map[string]struct {
		after            pgproto3.FrontendMessage
		state, waitEvent string
	}{
		"before it begins":    {&pgproto3.Sync{}, "idle", "ClientRead"},
		"in its transaction":  {&pgproto3.Query{String: "BEGIN"}, "idle in transaction", "ClientRead"},
		"in half a batch":     {&pgproto3.Parse{Query: "SELECT"}, "active", "ClientRead"},
		"with answers unread": {&pgproto3.Query{String: "SELECT repeat('x', 20000000)"}, "active", "ClientWrite"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.awaitState(f.holding(stall.after), stall.state, stall.waitEvent)

			testkit.Equal(t, "evicted too soon", f.evict(1, time.Hour), 0)
			testkit.Equal(t, "evicted for another board", f.evict(2, 0), 0)
			testkit.Eventually(t, "it is evicted", func() bool { return f.evict(1, 0) == 1 })
			testkit.Check(t, <-f.start(firstBoard, createCard("after the stall")))
		})
	}
}

func TestAHolderAtWorkIsLeftAlone(t *testing.T) {
	f := newFixture(t)
	holder := f.holding(&pgproto3.Query{String: "SELECT pg_sleep(600)"})
	f.awaitState(holder, "active", "PgSleep")

	testkit.Equal(t, "evicted", f.evict(1, 0), 0)
	f.sql.Exec("SELECT pg_terminate_backend($1)", holder.PgConn().PID())
}

func TestAWriteBehindAStuckOneIsTurnedAway(t *testing.T) {
	f := newFixture(t)
	running, released := make(chan struct{}), make(chan struct{})
	stuck := f.start(firstBoard, func(context.Context, *dbgen.Queries) error {
		close(running)
		<-released
		return nil
	})
	<-running

	testkit.Equal(t, "refused as busy", errors.Is(<-f.start(firstBoard, createCard("never")), postgres.ErrBusy), true)
	close(released)
	testkit.Check(t, <-stuck)
	testkit.Check(t, <-f.start(firstBoard, createCard("later")))
	testkit.Equal(t, "cards", testkit.Column[string](f.sql, "SELECT title FROM cards"), []string{"later"})
}

func TestAnEndedSessionOrAStandbyIsWorthARetry(t *testing.T) {
	f := newFixture(t)
	_, stalledInside := f.connect("SET idle_in_transaction_session_timeout = '10ms'; BEGIN").WaitForNotification(t.Context())
	_, stalledBetween := f.connect("SET idle_session_timeout = '10ms'").WaitForNotification(t.Context())
	onStandby := createCard("a")(t.Context(), dbgen.New(f.connect("SET default_transaction_read_only = on")))

	for _, err := range []error{stalledInside, stalledBetween, onStandby} {
		if refusal, _ := postgres.Explain(err); refusal.Status != http.StatusServiceUnavailable {
			t.Errorf("%v is explained as %+v, want 503", err, refusal)
		}
	}
}
