package postgres_test

import (
	"context"
	"errors"
	"net/http"
	"testing"

	"github.com/jackc/pgx/v5"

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

func TestASilentHolderLosesItsBoard(t *testing.T) {
	f := newFixture(t)
	holder := f.connect("SET idle_in_transaction_session_timeout = '10ms'")
	testkit.Check(t, dbgen.New(holder).LocksTake(t.Context(), []int64{1}))

	testkit.Check(t, <-f.start(firstBoard, createCard("after the stall")))
}

func TestAConnectionWithNoLocksMayIdle(t *testing.T) {
	f := newFixture(t)
	conn := f.connect("SET idle_in_transaction_session_timeout = '1h'")
	idleLimit := func() (limit string) {
		testkit.Check(t, conn.QueryRow(t.Context(), "SHOW idle_session_timeout").Scan(&limit))
		return limit
	}

	testkit.Check(t, dbgen.New(conn).LocksTake(t.Context(), []int64{1}))
	testkit.Equal(t, "with locks", idleLimit(), "1h")
	testkit.Check(t, dbgen.New(conn).LocksRelease(t.Context()))
	testkit.Equal(t, "without", idleLimit(), "0")
}

func TestLockingOnlySomeBoardsKeepsNone(t *testing.T) {
	f := newFixture(t)
	testkit.Check(t, dbgen.New(f.connect("SELECT")).LocksTake(t.Context(), []int64{2}))
	if dbgen.New(f.connect("SET lock_timeout = '10ms'")).LocksTake(t.Context(), []int64{1, 2}) == nil {
		t.Fatal("the second board was locked twice")
	}

	testkit.Check(t, <-f.start(firstBoard, createCard("on the first board")))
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
	<-stuck // by now it may have lost its session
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
