package postgres_test

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"testing"

	"example.com/laneway/internal/dbgen"
	"example.com/laneway/internal/limit"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/testkit"
)

// A blockedWork is reads and writes that hold their connections until they are released.
type blockedWork struct {
	fixture

	running  chan struct{}
	released chan struct{}
	finished *sync.WaitGroup
}

func (f fixture) newBlockedWork() blockedWork {
	c := blockedWork{f, make(chan struct{}, 100), make(chan struct{}), new(sync.WaitGroup)}
	f.Cleanup(c.release)
	return c
}

func (c blockedWork) stop(context.Context, *dbgen.Queries) error {
	c.running <- struct{}{}
	<-c.released
	return nil
}

func (c blockedWork) read(user int64) {
	c.finished.Go(func() {
		_, err := postgres.Read(c.as(user), c.db, func(ctx context.Context, q *dbgen.Queries) (bool, error) {
			_ = c.stop(ctx, q)
			return q.UserAdminExists(ctx)
		})
		testkit.Check(c, err)
	})
}

func (c blockedWork) write(user int64, touches postgres.Touches) {
	c.finished.Go(func() { testkit.Check(c, postgres.Exec(c.as(user), c.db, touches, c.stop)) })
}

func (c blockedWork) awaitRunning(n int) {
	testkit.Eventually(c, "the work is running", func() bool { return len(c.running) == n })
}

func (c blockedWork) release() {
	select {
	case <-c.released:
	default:
		close(c.released)
	}
	c.finished.Wait()
}

func (f fixture) as(user int64) context.Context {
	return limit.WithClient(context.WithoutCancel(f.Context()), limit.User(user))
}

func board(id int64) postgres.Touches { return postgres.Touches{Actor: 1}.And("boards", id) }

func TestSlowReadsHoldUpOnlyTheirOwnClient(t *testing.T) {
	f := newFixture(t)
	c := f.newBlockedWork()
	for range 20 {
		c.read(1)
	}
	c.awaitRunning(3)
	testkit.Eventually(t, "the rest wait", func() bool { return f.db.Stats().ReadsQueued == 17 })

	_, err := f.db.ColumnList(f.as(2), 1)
	testkit.Check(t, err)
}

func TestLongReadsOfManyClientsLeaveRoomForOthers(t *testing.T) {
	f := newFixture(t)
	c := f.newBlockedWork()
	for user := range int64(6) {
		c.finished.Go(func() {
			_, err := postgres.ReadLong(f.as(user), f.db, func(ctx context.Context, q *dbgen.Queries) (bool, error) { return true, c.stop(ctx, q) })
			testkit.Check(t, err)
		})
	}
	testkit.Eventually(t, "two wait", func() bool { return f.db.LongWorkWaiting() == 2 })
	c.awaitRunning(4)

	_, err := f.db.ColumnList(f.as(7), 1)
	testkit.Check(t, err)
}

func TestWritesAndAuthenticationPassWhenReadsAreFull(t *testing.T) {
	f := newFixture(t)
	c := f.newBlockedWork()
	for user := range int64(6) {
		c.read(user)
	}
	c.awaitRunning(6)

	testkit.Check(t, postgres.Exec(f.as(1), f.db, firstBoard, createCard("a")))
	_, err := f.db.Quick.UserAdminExists(f.as(1))
	testkit.Check(t, errors.Join(err, f.db.Check(t.Context())))

	// The wait for a connection ends, but the blocked work's use of theirs does not.
	_, err = f.db.UserAdminExists(f.as(7))
	testkit.Equal(t, "a read with no connection to be had", statusesOf([]error{err}), []int{http.StatusServiceUnavailable})
}

func TestLongWritesHoldUpOnlyTheirOwnClient(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec("SELECT create_board(1, 'Board') FROM generate_series(3, 6)")
	c := f.newBlockedWork()
	c.write(1, board(3))
	c.write(1, board(4))
	c.awaitRunning(2)
	c.write(1, board(5))
	c.write(1, board(6))
	c.finished.Go(func() { testkit.Check(t, postgres.Exec(f.as(1), f.db, firstBoard, createCard("past the share"))) })
	f.awaitQueued(3)

	testkit.Check(t, postgres.Exec(f.as(2), f.db, board(2), func(context.Context, *dbgen.Queries) error { return nil }))
	testkit.Check(t, postgres.Exec(f.as(2), f.db, firstBoard, createCard("behind it, on the same board")))
	testkit.Equal(t, "long writes begun", len(c.running), 2)
}

func TestClientsTakeTurnsOnABoard(t *testing.T) {
	f := newFixture(t)
	var writes []func() error
	for _, name := range []string{"a1", "a2", "a3", "b1", "b2", "c1"} {
		writes = append(writes, func() error { return postgres.Exec(f.as(int64(name[0])), f.db, firstBoard, createCard(name)) })
	}
	testkit.Check(t, errors.Join(f.queue(writes...)...))
	testkit.Equal(t, "order", testkit.Column[string](f.sql, "SELECT title FROM cards ORDER BY id"), []string{"a1", "b1", "c1", "a2", "b2", "a3"})
}

func TestWaitingForALockHoldsNoConnectionAndNoOtherBoard(t *testing.T) {
	f := newFixture(t)
	f.sql.Exec("SELECT create_board(1, 'Board') FROM generate_series(3, 9)")
	holder := f.connect("SELECT lock_boards('{2, 3, 4, 5, 6, 7, 8, 9}')")
	outcomes := make(chan error, 8)
	write := func(id int64) {
		outcomes <- postgres.Exec(f.as(id), f.db, firstBoard.And("boards", id), createCard("waited"))
	}
	acquiredBefore := f.db.Stats().Pools["writes"].AcquireCount()
	go write(2)
	testkit.Eventually(t, "one has tried, and waits on no connection", func() bool {
		stats := f.db.Stats()
		pool := stats.Pools["writes"]
		return stats.Queued == 1 && pool.AcquireCount() > acquiredBefore && pool.AcquiredConns() == 0
	})

	// These outnumber the connections. Each keeps trying, so they need never all pause at once.
	for id := int64(3); id <= 9; id++ {
		go write(id)
	}
	testkit.Eventually(t, "they all wait or try", func() bool {
		stats := f.db.Stats()
		return stats.Queued+int(stats.Pools["writes"].AcquiredConns()) >= 8
	})

	testkit.Check(t, postgres.Exec(f.as(1), f.db, firstBoard, createCard("passed")))
	testkit.Check(t, holder.Close(t.Context()))
	for range 8 {
		testkit.Check(t, <-outcomes)
	}
	testkit.Equal(t, "the first of 9 cards", testkit.Value[string](f.sql, "SELECT (array_agg(title ORDER BY id))[1] || count(*) FROM cards"), "passed9")
}

func TestWritesThatWaitForAConnectionShareACommit(t *testing.T) {
	f := newFixture(t)
	c := f.newBlockedWork()
	for user := range int64(4) {
		c.write(user, postgres.Touches{})
	}
	c.awaitRunning(4)
	before := testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1")

	first, second := f.start(firstBoard, createCard("a")), f.start(firstBoard, createCard("b"))
	f.awaitQueued(2)
	c.release()

	testkit.Check(t, errors.Join(<-first, <-second))
	testkit.Equal(t, "commits", testkit.Value[int](f.sql, "SELECT rev FROM boards WHERE id = 1"), before+1)
}
