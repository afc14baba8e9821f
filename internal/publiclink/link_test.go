package publiclink_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/publiclink"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

const closeLinkEnded websocket.StatusCode = 4401

func linkRoute(method string, board testkit.Board) string {
	return fmt.Sprintf("%s /boards/%d/public-link", method, board.ID)
}

// share makes a link, and returns someone who has it.
func share(app *testkit.Instance, owner *testkit.Client, board testkit.Board, body any) *testkit.Client {
	owner.T.Helper()
	visitor := app.Anonymous().In(owner.T)
	_, visitor.Token, _ = strings.Cut(*testkit.Call[publiclink.PublicLink](owner, linkRoute("POST", board), body).URL, "/public#link=")
	return visitor
}

func dial(visitor *testkit.Client) *testkit.Socket {
	visitor.T.Helper()
	socket := visitor.Dial()
	socket.Send(JSON{"type": "visit", "token": visitor.Token})
	return socket
}

func watch(visitor *testkit.Client) *testkit.Socket {
	visitor.T.Helper()
	socket := dial(visitor)
	socket.Expect("ready")
	socket.Expect("subscribed")
	return socket
}

func TestALinkIsOffUntilMadeAndEndsAtOnce(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	admin := app.Admin("Admin")
	isMarked := func(board testkit.Board) bool {
		return testkit.Call[api.Board](owner, fmt.Sprintf("GET /boards/%d", board.ID), nil).HasPublicLink
	}
	testkit.Equal(t, "at first", testkit.Call[publiclink.PublicLink](owner, linkRoute("GET", board), nil), publiclink.PublicLink{Allowed: true})
	testkit.Equal(t, "marked at first", isMarked(board), false)

	first := share(app, owner.With("Idempotency-Key", "once"), board, nil)
	testkit.Equal(t, "marked", isMarked(board), true)
	testkit.Equal(t, "the link, asked for again", share(app, owner, board, nil).Token, first.Token)
	testkit.Equal(t, "has 128 bits", len(first.Token) >= 26, true)
	for _, text := range []string{
		string(owner.Do(fmt.Sprintf("GET /boards/%d/export", board.ID), nil).OK().Body),
		testkit.Value[string](app.SQL, "SELECT concat(k.reply, encode(l.sealed_secret || l.secret_hash, 'escape')) FROM idempotency_keys k, public_links l"),
	} {
		testkit.Equal(t, "the secret is in "+text, strings.Contains(text, first.Token), false)
	}

	// An instance with a new key seals the link again, so the first can no longer show it. It works on both.
	other := app.Sibling(func(c *server.Config) { c.EncryptionKey = strings.Repeat("k", 32) })
	testkit.Equal(t, "the link under a new key", share(other, owner.On(other), board, nil).Token, first.Token)
	unreadable := testkit.Call[publiclink.PublicLink](owner, linkRoute("GET", board), nil)
	testkit.Equal(t, "shown and known without that key", []bool{unreadable.URL != nil, unreadable.CreatedAt != nil}, []bool{false, true})
	first.Do("GET /public/board", nil).OK()

	for _, way := range []struct {
		name string
		end  func(testkit.Board)
	}{
		{"revoked", func(b testkit.Board) { owner.Do(linkRoute("DELETE", b), nil).OK() }},
		{"replaced", func(b testkit.Board) { watch(share(app, owner, b, JSON{"replace": true})) }},
		{"archived", func(b testkit.Board) { owner.Do(fmt.Sprintf("POST /boards/%d/archive", b.ID), nil).OK() }},
		{"forbidden", func(testkit.Board) { admin.Do("PATCH /settings", JSON{"public_links": false}).OK() }},
	} {
		t.Run(way.name, func(t *testing.T) {
			board := owner.NewBoard(way.name)
			visitor := share(other, owner.In(t), board, nil)
			socket := watch(visitor)
			visitor.Do("GET /public/board", nil).OK()

			way.end(board)
			visitor.Do("GET /public/board", nil).Refused(http.StatusForbidden, "invalid_public_link")
			if way.name != "archived" {
				owner.NewCard(board.Todo, "Later")
			}
			socket.ExpectClose(closeLinkEnded)
			dial(visitor).ExpectClose(closeLinkEnded)
		})
	}

	owner.Do(linkRoute("POST", board), nil).Refused(http.StatusForbidden, "public_links_off")
	testkit.Equal(t, "while forbidden", testkit.Call[publiclink.PublicLink](owner, linkRoute("GET", board), nil), publiclink.PublicLink{})
	admin.Do("PATCH /settings", JSON{"public_links": true}).OK()
	first.Do("GET /public/board", nil).Refused(http.StatusForbidden, "invalid_public_link")
	testkit.Equal(t, "marked once allowed again", isMarked(board), false)
}
