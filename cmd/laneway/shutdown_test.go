package main

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"github.com/coder/websocket"

	"example.com/laneway/internal/testkit"
)

func TestShutdownFinishesAWriteAndThenStopsTheDatabase(t *testing.T) {
	t.Parallel()
	env := []string{"LANEWAY_DATA_DIR=" + t.TempDir()}
	cmd := laneway(t, env, "serve")
	cmd.Stderr = t.Output()
	url, _, _ := start(t, cmd)
	databaseURL, _ := run(t, env, "", "database-url")
	app := testkit.Remote(t, url, databaseURL, new(http.Transport))
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)

	release := app.SQL.HoldNewCards()
	written := make(chan int, 1)
	go func() {
		defer close(written)
		written <- owner.Do(fmt.Sprintf("POST /columns/%d/cards", board.Todo), testkit.JSON{"title": "in flight"}).Status
	}()
	app.SQL.AwaitHeld()
	testkit.Check(t, cmd.Process.Signal(syscall.SIGTERM))

	socket.ExpectClose(websocket.StatusGoingAway) // while the write is still held
	release()
	testkit.Equal(t, "the write in flight", <-written, http.StatusCreated)
	testkit.Check(t, cmd.Wait())
	_, running := run(t, env, "", "database-url")
	testkit.Equal(t, "PostgreSQL is running", running, false)

	url, _, stop := serve(t, env)
	defer stop()
	restarted := testkit.Remote(t, url, databaseURL, new(http.Transport))
	testkit.Equal(t, "cards after a restart", owner.On(restarted).Titles(board.Todo), []string{"in flight"})
}

func TestReadinessFailsFirstAndASecondSignalEndsAtOnce(t *testing.T) {
	t.Parallel()
	databaseURL := testkit.Database(t)
	cmd := laneway(t, []string{"DATABASE_URL=" + databaseURL}, "serve", "--shutdown-delay", "1h")
	cmd.Stderr = t.Output()
	url, _, _ := start(t, cmd)
	owner := testkit.Remote(t, url, databaseURL, new(http.Transport)).User("Owner")
	board := owner.NewBoard("Board")
	socket, _ := owner.Watch(board.ID)

	testkit.Check(t, cmd.Process.Signal(syscall.SIGTERM))
	testkit.Eventually(t, "the instance is not ready", func() bool {
		reply := owner.DoAtRoot("GET /readyz", nil)
		return reply.Status == http.StatusServiceUnavailable && strings.Contains(string(reply.Body), `"serving":false`)
	})
	owner.DoAtRoot("GET /healthz", nil).OK()
	owner.NewCard(board.Todo, "still served")
	socket.Expect("changed")

	testkit.Check(t, cmd.Process.Signal(syscall.SIGTERM))
	testkit.Equal(t, "how it ended", fmt.Sprint(cmd.Wait()), "signal: terminated")
}
