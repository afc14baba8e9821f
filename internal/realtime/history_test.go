package realtime_test

import (
	"fmt"
	"testing"

	"github.com/coder/websocket/wsjson"

	"example.com/laneway/internal/testkit"
)

const endListener = "SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'laneway listener'"

// unheard runs statements as if nobody were listening.
func unheard(app *testkit.Instance, statements string) {
	app.SQL.Exec(`BEGIN; SET CONSTRAINTS ALL IMMEDIATE; CREATE TEMP TABLE kept ON COMMIT DROP AS SELECT channel FROM secrets;
		UPDATE secrets SET channel = 'unheard';` + statements + `; UPDATE secrets SET channel = kept.channel FROM kept; COMMIT`)
}

func TestALowerRevisionReloads(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.NewCards(board.Todo, "a", "b", "c")
	socket, rev := owner.Watch(board.ID)

	unheard(app, "UPDATE boards SET rev = rev - 3")
	app.SQL.Exec(endListener)
	testkit.Equal(t, "reloaded at", socket.Expect("reload").Rev, rev-3)
	owner.NewCard(board.Todo, "d")
	testkit.Equal(t, "then told of", socket.Next().Rev, rev-2)
}

func TestRepliesAndFramesNameANewEpoch(t *testing.T) {
	app, owner, board := testkit.StartFreshWithBoard(t)
	epoch := func() string { return owner.Do("GET /boards", nil).Header.Get("Laneway-Epoch") }
	first := epoch()
	socket, rev := owner.Watch(board.ID)

	app.SQL.Exec("VACUUM FULL secrets") // which gives it a new file, as a restore does
	testkit.Eventually(t, "the header changes", func() bool { return epoch() != first })
	app.SQL.Exec(endListener)
	var frame struct {
		testkit.Frame

		Epoch string `json:"epoch"`
	}
	for frame.Type != "reload" {
		testkit.Check(t, wsjson.Read(t.Context(), socket.Conn, &frame))
	}
	testkit.Equal(t, "reload", []any{frame.Rev, frame.Epoch}, []any{rev, epoch()})
}

func TestALeaseTakenUnheardIsToldLater(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	owner.Do(fmt.Sprintf("POST /boards/%d/canvases", board.ID), JSON{"title": "Canvas"}).OK()
	socket, _ := owner.Watch(board.ID)

	unheard(app, fmt.Sprintf("SELECT take_lease(%d, id, '') FROM canvases", owner.ID))
	app.SQL.Exec(endListener)
	testkit.Equal(t, "canvas", socket.Expect("lease").CanvasID, testkit.Value[int64](app.SQL, "SELECT id FROM canvases"))
}
