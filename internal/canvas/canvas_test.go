package canvas_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/canvas"
	"example.com/laneway/internal/revision"
	"example.com/laneway/internal/testkit"
)

func newCanvas(c *testkit.Client, board testkit.Board) int64 {
	c.T.Helper()
	return testkit.Call[canvas.Canvas](c, fmt.Sprintf("POST /boards/%d/canvases", board.ID), JSON{"title": "Map"}).ID
}

func take(c *testkit.Client, id int64, lease string) testkit.Reply {
	c.T.Helper()
	return c.Do(fmt.Sprintf("POST /canvases/%d/lease", id), JSON{"lease": lease})
}

func draw(c *testkit.Client, id int64, lease string, version int64, node any) testkit.Reply {
	c.T.Helper()
	return c.Do(fmt.Sprintf("PUT /canvases/%d", id), JSON{"lease": lease, "version": version, "scene": JSON{"nodes": []any{node}, "edges": []any{}}})
}

func TestOfManyWhoAskAtOnceOneGetsTheLease(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	clients := []*testkit.Client{owner, owner.Add(board, app.Sibling().User("Editor"), "editor")}
	id := newCanvas(owner, board)

	statuses := testkit.Concurrently(20, func(i int) int { return clients[i%2].Do(fmt.Sprintf("POST /canvases/%d/lease", id), nil).Status })
	testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusConflict: 19})
}

func TestOthersWatchAndTakeOverAfterARelease(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.Sibling().User("Editor"), "editor")
	id := newCanvas(owner, board)
	socket, rev := editor.Watch(board.ID)
	route := fmt.Sprintf("/canvases/%d/lease", id)

	lease := testkit.Decode[canvas.Lease](take(owner, id, ""))
	testkit.Equal(t, "lasts about 30 s", lease.ExpiresInMS > 20_000 && lease.ExpiresInMS <= 30_000, true)
	testkit.Equal(t, "frame", socket.Next(), testkit.Frame{Type: "lease", BoardID: board.ID, CanvasID: id})
	status := editor.Do("GET "+route, nil)
	testkit.Equal(t, "holder", testkit.Decode[canvas.LeaseStatus](status).Holder, &owner.Person)
	testkit.Equal(t, "shows the token", strings.Contains(string(status.Body), lease.Lease), false)

	// Even with the token, only its holder can use it.
	testkit.Equal(t, "holder named", take(editor, id, lease.Lease).Refused(http.StatusConflict, "leased").Holder, &owner.Person)
	draw(editor, id, lease.Lease, 1, JSON{"id": "theirs"}).Refused(http.StatusConflict, "leased")
	editor.Do("DELETE "+route, JSON{"lease": lease.Lease}).Refused(http.StatusConflict, "leased")

	renewed := testkit.Decode[canvas.Lease](take(owner, id, lease.Lease))
	testkit.Equal(t, "renewed", renewed.Lease == lease.Lease && renewed.ExpiresAt.After(lease.ExpiresAt), true)
	draw(owner, id, lease.Lease, 1, JSON{"id": "mine"}).OK()
	saved := socket.Expect("changed")
	testkit.Equal(t, "the save, and nothing for the renewal", []int64{saved.Rev, saved.CanvasIDs[0]}, []int64{rev + 1, id})

	owner.Do("DELETE "+route, JSON{"lease": lease.Lease}).OK()
	socket.Expect("lease")
	take(editor, id, "").OK()
}

func TestAHolderWhoSleptCannotOverwriteTheNext(t *testing.T) {
	app, sleeper, board := testkit.StartWithBoard(t)
	next := sleeper.Add(board, app.User("Next"), "editor")
	id := newCanvas(sleeper, board)
	expire := func() { app.SQL.Exec("UPDATE leases SET expires_at = clock_timestamp()") }
	mine := JSON{"id": "the sleeper's"}

	draw(sleeper, id, "", 1, mine).Refused(http.StatusConflict, "no_lease")
	old := testkit.Decode[canvas.Lease](take(sleeper, id, "")).Lease
	expire()
	draw(sleeper, id, old, 1, mine).Refused(http.StatusConflict, "no_lease")

	draw(next, id, testkit.Decode[canvas.Lease](take(next, id, "")).Lease, 1, JSON{"id": "kept", "at": JSON{"x": 1.5}}).OK()
	draw(sleeper, id, old, 2, mine).Refused(http.StatusConflict, "leased")
	expire()
	again := testkit.Decode[canvas.Lease](take(sleeper, id, old))
	testkit.Equal(t, "a new token, and the version now", []any{again.Lease != old, again.Version}, []any{true, int64(2)})
	draw(sleeper, id, again.Lease, 1, mine).Refused(http.StatusConflict, "stale_version")

	testkit.Equal(t, "nodes", testkit.Call[canvas.Canvas](sleeper, fmt.Sprintf("GET /canvases/%d", id), nil).Scene.Nodes, []JSON{{"id": "kept", "at": JSON{"x": 1.5}}})
	testkit.Equal(t, "first revision", testkit.Call[revision.Revision](sleeper, fmt.Sprintf("GET /canvases/%d/revisions/1", id), nil).Body, `{"edges": [], "nodes": []}`)
}

func TestBadScenesAreRefused(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	id := newCanvas(owner, board)
	lease := testkit.Decode[canvas.Lease](take(owner, id, "")).Lease
	nested := func(levels int) json.RawMessage {
		return json.RawMessage(strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels))
	}

	for _, node := range []any{"text", nil, nested(17), JSON{"text": "\x00"}} {
		draw(owner, id, lease, 1, node).Refused(http.StatusUnprocessableEntity, "invalid")
	}
	draw(owner, id, lease, 1, JSON{"text": strings.Repeat("x", 1<<20)}).Refused(http.StatusRequestEntityTooLarge, "too_large")
	draw(owner, id, lease, 1, nested(16)).OK()
}

func TestASceneIsKeptAsSentOrRefused(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	create := func(value string) testkit.Reply {
		return owner.Do(fmt.Sprintf("POST /boards/%d/canvases", board.ID), []byte(`{"title":"Map","scene":{"edges":[],"nodes":[{"a":[`+value+`]}]}}`))
	}
	imported := func(value string) testkit.Reply {
		file := owner.Do(fmt.Sprintf("GET /boards/%d/export?format=json", board.ID), nil).OK().Body
		return owner.Do("POST /imports", []byte(strings.Replace(string(file), `"stand-in"`, value, 1)))
	}
	create(`"stand-in"`).OK()

	for value, says := range map[string]string{
		"9007199254740993": "9007199254740993", "0.12345678901234567890": "0.1234567890123456789", "1e-400": "1e-400",
		`"\ud83d"`: "ud83d", `"\ude00\ud83d"`: "ude00", `{"\\\ud83dx":1}`: "ud83d",
	} {
		for _, reply := range []testkit.Reply{create(value), imported(value)} {
			if reply.Status/100 != 4 || !strings.Contains(string(reply.Body), says) {
				t.Errorf("%s: got %d, %s", value, reply.Status, reply.Body)
			}
		}
	}
	for value, want := range map[string]string{
		"9007199254740992": "9007199254740992", "-0.30000000000000004": "-0.30000000000000004", "12.50E+1": "125", "0.0": "0",
		`"\ud83d\ude00"`: `"😀"`, `"\\ud83d"`: `"\\ud83d"`, `"\ufffd"`: "\"\ufffd\"",
	} {
		testkit.Equal(t, value, strings.Contains(string(create(value).OK().Body), "["+want+"]"), true)
	}
}
