package server_test

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// A slowClient speaks HTTP by hand, so that it can stop at any point.
type slowClient struct {
	net.Conn

	t       *testing.T
	replies *bufio.Reader
	unsent  string
}

func dial(t *testing.T, app *testkit.Instance) *slowClient {
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(app.URL, "http://"))
	testkit.Check(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	testkit.Check(t, conn.SetDeadline(time.Now().Add(3*testkit.Patience)))
	return &slowClient{Conn: conn, t: t, replies: bufio.NewReader(conn)}
}

func (c *slowClient) send(format string, args ...any) {
	_, err := fmt.Fprintf(c, format, args...)
	testkit.Check(c.t, err)
}

func (c *slowClient) status() int {
	response, err := http.ReadResponse(c.replies, nil)
	testkit.Check(c.t, err)
	defer response.Body.Close()
	return response.StatusCode
}

// stall posts all but the body's last byte, and returns once the server is reading it.
func stall(t *testing.T, app *testkit.Instance, token, path string, body JSON) *slowClient {
	c, text := dial(t, app), string(api.JSON(body))
	c.send("POST %s%s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n",
		api.Prefix, path, token, len(text))
	testkit.Equal(t, "the first answer", c.status(), http.StatusContinue)
	c.send("%s", text[:len(text)-1])
	c.unsent = text[len(text)-1:]
	return c
}

func (c *slowClient) finish() int {
	c.send("%s", c.unsent)
	return c.status()
}

func (c *slowClient) expectClosed() {
	if _, err := io.Copy(io.Discard, c.replies); errors.Is(err, os.ErrDeadlineExceeded) {
		c.t.Error("the connection is still open")
	}
}

func expectRefusal(t *testing.T, reply testkit.Reply, status int) {
	t.Helper()
	reply.Refused(status, map[int]string{http.StatusTooManyRequests: "rate_limited", http.StatusServiceUnavailable: "busy"}[status])
	testkit.Equal(t, "Retry-After", reply.Header.Get("Retry-After"), "1")
}

func TestRequestsInProgressAreBounded(t *testing.T) {
	t.Parallel()
	app := startMonitored(t, func(c *server.Config) { c.Requests.Requests = 8 }) // so two for each caller
	var users []*testkit.Client
	for _, name := range []string{"First", "Second", "Third", "Fourth", "Fifth"} {
		users = append(users, app.User(name))
	}
	var stalled []*slowClient
	occupy := func(user *testkit.Client) {
		app.await("laneway_http_requests_in_progress", float64(len(stalled)))
		stalled = append(stalled, stall(t, app.Instance, user.Token, "/boards", JSON{"name": "a"}), stall(t, app.Instance, user.Token, "/boards", JSON{"name": "b"}))
	}

	occupy(users[0])
	expectRefusal(t, users[0].Do("GET /me", nil), http.StatusTooManyRequests)
	users[4].Do("GET /me", nil).OK()

	for _, user := range users[1:4] {
		occupy(user)
	}
	for _, route := range []string{"GET /api/v1/me", "POST /api/v1/auth/login", "POST /api/v1/boards/1/tracker/events", "GET /", "GET /openapi.json"} {
		expectRefusal(t, users[4].DoAtRoot(route, nil), http.StatusServiceUnavailable)
	}
	users[4].DoAtRoot("GET /healthz", nil).OK()
	users[4].DoAtRoot("GET /readyz", nil).OK()

	for _, c := range stalled {
		testkit.Equal(t, "a request that was let in", c.finish(), http.StatusCreated)
	}
	app.await("laneway_http_requests_in_progress", 0)
	users[0].Do("GET /me", nil).OK()
}

func TestStrangersCannotCrowdOutUsers(t *testing.T) {
	t.Parallel()
	app := startMonitored(t, func(c *server.Config) { c.Requests.Requests = 4 })
	owner, stranger := app.User("Owner"), app.Anonymous()
	stranger.Do("POST /auth/login", JSON{"email": strings.Repeat("a", 20_000)}).Refused(http.StatusRequestEntityTooLarge, "too_large")

	app.await("laneway_http_requests_in_progress", 0)
	stall(t, app.Instance, "", "/auth/login", JSON{})
	expectRefusal(t, stranger.Do("GET /instance", nil), http.StatusTooManyRequests)
	expectRefusal(t, stranger.DoAtRoot("GET /", nil), http.StatusTooManyRequests)
	owner.Do("GET /me", nil).OK()
}

func TestLargeBodiesAndRepliesAreBounded(t *testing.T) {
	t.Parallel()
	const share = 200_000
	app := startMonitored(t, func(c *server.Config) { c.Requests.Bytes = 2 * share })
	owner := app.User("Owner")
	board := owner.NewBoard("Board")
	second, third := owner.Add(board, app.User("Second Editor"), "editor"), owner.Add(board, app.User("Third Editor"), "editor")
	cards, large := fmt.Sprintf("/columns/%d/cards", board.Todo), JSON{"title": "large", "description": strings.Repeat("a ", 30_000)}
	readLarge := fmt.Sprintf("GET /cards/%d", testkit.Call[api.Card](owner, "POST "+cards, large).ID)

	// occupy stops sending exactly where the user's share is full.
	occupy := func(user *testkit.Client) *slowClient {
		before := app.figures()["laneway_http_held_bytes"]
		c := dial(t, app.Instance)
		c.send("POST %s%s HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: 1000000\r\n\r\n%s", api.Prefix, cards, user.Token, strings.Repeat(" ", 16<<10+share))
		app.await("laneway_http_held_bytes", before+share)
		return c
	}
	app.await("laneway_http_held_bytes", 0)
	stalled := []*slowClient{occupy(owner)}
	expectRefusal(t, owner.Do("POST "+cards, large), http.StatusTooManyRequests)
	expectRefusal(t, owner.Do(readLarge, nil), http.StatusTooManyRequests)
	third.Do(readLarge, nil).OK()

	app.await("laneway_http_held_bytes", share)
	stalled = append(stalled, occupy(second))
	expectRefusal(t, third.Do("POST "+cards, large), http.StatusServiceUnavailable)
	for _, encoding := range []string{"identity", "gzip"} {
		expectRefusal(t, third.With("Accept-Encoding", encoding).Do(readLarge, nil), http.StatusServiceUnavailable)
	}
	owner.NewCard(board.Todo, "small")
	owner.Do(fmt.Sprintf("GET /boards/%d/export", board.ID), nil).OK() // it streams

	for _, c := range stalled {
		testkit.Check(t, c.Close())
	}
	app.await("laneway_http_held_bytes", 0)
	third.Do("POST "+cards, large).OK()
	testkit.Equal(t, "cards", owner.Titles(board.Todo), []string{"large", "small", "large"})
}

func TestWaitingConnectionsMakeRoomOldestFirst(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	small := app.Sibling(func(c *server.Config) { c.Connections.Waiting = 3 })
	socket, _ := owner.On(small).Watch(board.ID)
	served := stall(t, small, owner.Token, fmt.Sprintf("/columns/%d/cards", board.Todo), JSON{"title": "a"})

	idle := dial(t, small) // which would otherwise be kept for two minutes
	idle.send("GET /healthz HTTP/1.1\r\nHost: test\r\n\r\n")
	testkit.Equal(t, "its request", idle.status(), http.StatusOK)
	for range 3 {
		dial(t, small).send("GET /healthz HTTP/1.1\r\nHost: unfini")
	}
	idle.expectClosed()

	owner.On(small).DoAtRoot("GET /healthz", nil).OK()
	testkit.Equal(t, "the request that was being served", served.finish(), http.StatusCreated)
	socket.Expect("changed")
}

func TestSlowClientsAreCutOff(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	card := testkit.Call[api.Card](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "a", "description": strings.Repeat("a ", 400_000)})
	hasty := monitor(t, app.Sibling, func(c *server.Config) { c.Connections.TransferTimeout = 300 * time.Millisecond })

	neverSends := dial(t, hasty.Instance)
	neverSends.send("POST /api/v1/boards HTTP/1.1\r\nHost: test\r\nContent-Length: 10\r\n\r\n")
	neverSends.expectClosed()

	neverReads := dial(t, hasty.Instance)
	const requests = 100 // whose replies are more than the kernel will buffer
	neverReads.send("%s", strings.Repeat(fmt.Sprintf("GET /api/v1/cards/%d HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\n\r\n", card.ID, owner.Token), requests))
	testkit.Eventually(t, "the server hangs up", func() bool {
		_, err := neverReads.Write([]byte("\r\n"))
		return err != nil
	})
	hasty.await("laneway_http_held_bytes", 0)
}

func TestSocketsAreBounded(t *testing.T) {
	t.Parallel()
	app := startMonitored(t, func(c *server.Config) { c.Sockets.Sockets = 3 })
	owner, other := app.User("Owner"), app.User("Other")
	first, _ := owner.Socket(), owner.Socket()
	extra := owner.Dial()
	extra.Send(JSON{"type": "auth", "token": owner.Token})
	extra.ExpectClose(websocket.StatusTryAgainLater)
	first.Send(JSON{"type": "auth", "token": owner.Token}) // a renewal is no further socket
	first.Expect("ready")

	app.await("laneway_sockets", 2)
	other.Socket()
	expectRefusal(t, other.Do("GET /ws", nil), http.StatusServiceUnavailable)

	testkit.Check(t, first.Conn.CloseNow())
	app.await("laneway_sockets", 2)
	owner.Socket()
}

func TestAStalledDatabaseIsAnsweredForAndRecoveredFrom(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	pooled, bouncer := testkit.PgBouncer(t, app.DatabaseURL, "pool_mode = session\ndefault_pool_size = 50")
	stalling := monitor(t, func(options ...testkit.Option) *testkit.Instance { return testkit.StartOn(t, pooled, options...) },
		func(c *server.Config) { c.Requests.Deadline = time.Second })
	client, view := owner.On(stalling.Instance), fmt.Sprintf("GET /boards/%d/view", board.ID)

	client.DoAtRoot("GET /healthz", nil).OK() // so it has finished starting
	testkit.Check(t, bouncer.Signal(syscall.SIGSTOP))
	defer bouncer.Signal(syscall.SIGCONT) //nolint:errcheck // for a test that fails before it does so
	testkit.Eventually(t, "the database has stalled", func() bool { return client.DoAtRoot("GET /readyz", nil).Status == http.StatusServiceUnavailable })
	for _, reply := range testkit.Concurrently(40, func(int) testkit.Reply { return client.Do(view, nil) }) {
		expectRefusal(t, reply, http.StatusServiceUnavailable)
	}
	client.DoAtRoot("GET /healthz", nil).OK()
	stalling.await("laneway_database_up", 0)

	testkit.Check(t, bouncer.Signal(syscall.SIGCONT))
	testkit.Eventually(t, "the instance has recovered", func() bool {
		return client.DoAtRoot("GET /readyz", nil).Status == http.StatusOK && client.Do(view, nil).Status == http.StatusOK
	})
}
