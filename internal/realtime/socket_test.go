package realtime_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestFirstFrameMustAuthenticate(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)

	for _, first := range []JSON{{"type": "subscribe", "board_id": board.ID}, {"type": "auth", "token": "forged"}, {"type": "auth"}, {}} {
		socket := owner.With("Cookie", owner.Cookie.String()).Dial()
		socket.Send(first)
		socket.ExpectClose(4401)
	}
	impatient := app.Sibling(func(c *server.Config) { c.Sockets.AuthTimeout = 50 * time.Millisecond })
	owner.On(impatient).Dial().ExpectClose(4401)
}

func TestJunkClosesTheSocketAndSaysWhy(t *testing.T) {
	app, _, _ := testkit.StartWithBoard(t)

	for i, tc := range []struct {
		kind websocket.MessageType
		data string
		code websocket.StatusCode
	}{
		{websocket.MessageText, `not json`, 4400},
		{websocket.MessageText, `[]`, 4400},
		{websocket.MessageText, `{"type":"dance"}`, 4400},
		{websocket.MessageText, `{"type":"subscribe"}`, 4400},
		{websocket.MessageText, `{"type":"subscribe","board_id":"1"}`, 4400},
		{websocket.MessageBinary, `{"type":"subscribe","board_id":1}`, 4400},
		{websocket.MessageText, strings.Repeat(" ", 5000), websocket.StatusMessageTooBig},
	} {
		socket := app.User(fmt.Sprintf("User %d", i)).Socket()
		testkit.Check(t, socket.Conn.Write(t.Context(), tc.kind, []byte(tc.data)))
		socket.ExpectClose(tc.code)
	}
}

func TestSocketsWaitingToAuthenticateAreCapped(t *testing.T) {
	_, owner, _ := testkit.StartWithBoard(t, func(c *server.Config) { c.Sockets.Unauthenticated = 2 })
	for range 3 {
		owner.Socket()
	}
	waiting := owner.Dial()
	owner.Dial()

	testkit.Eventually(t, "the cap is reached", func() bool { return owner.Do("GET /ws", nil).Status == http.StatusServiceUnavailable })
	waiting.Send(JSON{"type": "auth", "token": owner.Token})
	waiting.Expect("ready")
	owner.Socket()
}

func TestSocketEndsWithItsTokenUnlessRenewed(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	brief := app.Sibling(func(c *server.Config) { c.AccessTokenTTL = 4 * time.Second }).SignIn(owner.Email, testkit.Password)
	lapsing, renewed := brief.Socket(), brief.Socket()
	renewed.Send(JSON{"type": "auth", "token": owner.Token})
	renewed.Expect("ready")

	lapsing.ExpectClose(4401)
	renewed.Send(JSON{"type": "subscribe", "board_id": board.ID})
	renewed.Expect("subscribed")
	renewed.Send(JSON{"type": "auth", "token": app.User("Someone Else").Token})
	renewed.ExpectClose(4401)
}

func TestAUsersSocketsShareOneBucket(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	sockets := []*testkit.Socket{owner.Socket(), owner.Socket()}
	unsubscribe := JSON{"type": "unsubscribe", "board_id": board.ID}

	began, allowed, wait := time.Now(), 0, int64(0)
	for i := range 60 {
		sockets[i%2].Send(unsubscribe)
	}
	for i := range 60 {
		if frame := sockets[i%2].Next(); frame.Type == "rate_limited" {
			wait = frame.RetryAfterMS
		} else {
			allowed++
		}
	}
	if most := 5 + int(time.Since(began)/(200*time.Millisecond)); allowed < 5 || allowed > most || wait < 1 || wait > 201 {
		t.Errorf("%d frames were allowed, want 5 to %d; the last was told to wait %d ms", allowed, most, wait)
	}

	bystander := app.User("Bystander").Socket()
	bystander.Send(unsubscribe)
	bystander.Expect("unsubscribed")
	testkit.Eventually(t, "the bucket has a token again", func() bool {
		sockets[0].Send(unsubscribe)
		return sockets[0].Next().Type == "unsubscribed"
	})
}

func TestHeartbeatCarriesTheRevision(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.Sockets.Heartbeat = 20 * time.Millisecond })
	socket, _ := owner.Watch(board.ID)

	card := owner.NewCard(board.Todo, "a")
	socket.Expect("changed")
	testkit.Equal(t, "revision", socket.Expect("heartbeat").Rev, card.Rev)
}

func TestShutdownTellsSocketsToReconnect(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	socket, _ := owner.Watch(board.ID)

	go app.Stop()
	socket.ExpectClose(websocket.StatusGoingAway)
}

func TestAThousandSocketsHoldNoConnections(t *testing.T) {
	t.Parallel()
	app, owner, board := testkit.StartWith(t, postgres.Open, testkit.Database(t)).WithBoard()
	connections := func() int {
		return testkit.Value[int](app.SQL, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'laneway%'")
	}
	const general, writes, jobs, listener = 8, 4, 2, 1
	testkit.Eventually(t, "the pools have filled", func() bool { return connections() == general+writes+jobs+listener })

	var users []*testkit.Client
	for i := range 200 {
		users = append(users, owner.Add(board, app.User(fmt.Sprintf("User %d", i)), "viewer"))
	}
	var sockets []*testkit.Socket
	for i := range 1000 {
		socket, _ := users[i%len(users)].Watch(board.ID)
		sockets = append(sockets, socket)
	}
	card := owner.NewCard(board.Todo, "a")
	for _, socket := range sockets {
		testkit.Equal(t, "revision", socket.Expect("changed").Rev, card.Rev)
	}
	// There can be fewer, since a query that is cancelled closes its connection.
	if open := connections(); open > general+writes+jobs+listener {
		t.Errorf("%d connections are open, which is more than the pools hold", open)
	}
}
