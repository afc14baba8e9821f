package board_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

// A doomed is a column of many cards whose texts all say "doomed", with ties to cards that are to stay.
type doomed struct {
	*testing.T

	app          *testkit.Instance
	owner        *testkit.Client
	board        testkit.Board
	card         int64 // the last to be purged
	parent       int64 // its parent, on another board
	child        int64 // its child there
	resumePurges func()
}

func newDoomed(t *testing.T) doomed {
	app, owner, board := testkit.StartWithBoard(t)
	d := doomed{T: t, app: app, owner: owner, board: board}
	other := owner.NewBoard("Other")
	d.card, d.parent, d.child = owner.NewCard(board.Doing, "doomed").ID, owner.NewCard(other.Todo, "parent").ID, owner.NewCard(other.Todo, "child").ID
	owner.NewCard(board.Todo, "stays")
	owner.Edit(d.card, testkit.JSON{"parent_id": d.parent})
	owner.Edit(d.child, testkit.JSON{"parent_id": d.card})
	editor := owner.Add(board, app.User("Editor"), "editor")
	editor.Do(fmt.Sprintf("PUT /cards/%d/assignees/1", d.card), nil).OK()
	editor.Do(fmt.Sprintf("POST /cards/%d/comments", d.card), testkit.JSON{"body": "doomed too"}).OK()
	app.SQL.NewCards(1, board.Doing, 450, "'doomed ' || n")
	app.SQL.Exec("UPDATE cards SET parent_id = $1 WHERE title LIKE 'doomed %'", d.card)

	// The job's steps do nothing until the test has looked around.
	app.SQL.Exec("ALTER FUNCTION purge_step RENAME TO real_purge_step")
	app.SQL.Exec("CREATE FUNCTION purge_step(bigint) RETURNS void LANGUAGE sql AS 'SELECT pg_sleep(0.01)'")
	d.resumePurges = func() {
		app.SQL.Exec("CREATE OR REPLACE FUNCTION purge_step(bigint) RETURNS void LANGUAGE sql AS 'SELECT real_purge_step($1)'")
	}
	return d
}

func (d doomed) count(from string) int {
	return testkit.Value[int](d.app.SQL, "SELECT count(*) FROM "+from)
}

func (d doomed) expectHidden(lists ...string) {
	d.Helper()
	testkit.Equal(d, "rows are left", d.count("cards WHERE title LIKE 'doomed%'") > 300, true)
	for _, route := range append(lists, "/search?q=doomed", "/inbox", "/me/cards", fmt.Sprintf("/cards/%d/children", d.parent)) {
		if body := string(d.owner.Do("GET "+route, nil).OK().Body); strings.Contains(body, "doomed") {
			d.Errorf("%s shows a deleted card: %.300s", route, body)
		}
	}
	for _, route := range []string{"GET /cards/%d", "GET /cards/%d/comments", "GET /cards/%d/history", "GET /cards/%d/revisions", "POST /cards/%d/archive"} {
		d.owner.Do(fmt.Sprintf(route, d.card), nil).Refused(http.StatusNotFound, "not_found")
	}
	testkit.Equal(d, "its parent's children", d.owner.Card(d.parent).ChildCount, 0)
	testkit.Equal(d, "in analytics", d.count("analytics.cards WHERE title LIKE 'doomed%'")+d.count(fmt.Sprint("analytics.visits WHERE card_id = ", d.card)), 0)
}

func (d doomed) awaitPurge(done string) {
	d.resumePurges()
	testkit.Eventually(d, "the rows are gone", func() bool { return d.count(done) == 0 })
	testkit.Equal(d, "cards left", d.count("cards WHERE title LIKE 'doomed%'"), 0)
	testkit.Equal(d, "its child's parent", d.owner.Card(d.child).ParentID, nil)
	d.app.SQL.CheckInvariants()
}

func TestALargeColumnIsHiddenAtOnceAndPurgedLater(t *testing.T) {
	d := newDoomed(t)
	d.owner.Do(fmt.Sprintf("POST /columns/%d/archive", d.board.Doing), nil).OK()
	d.owner.Do(fmt.Sprintf("DELETE /columns/%d", d.board.Doing), nil).OK()

	lists := []string{"view", "export", "export?format=csv", "export?format=stages", "flow", "activity?type=card.commented", "changes?since=0"}
	d.expectHidden(api.Map(lists, func(list string) string { return fmt.Sprintf("/boards/%d/%s", d.board.ID, list) })...)
	testkit.Equal(t, "cards to sync", d.count("synced_cards WHERE title LIKE 'doomed%'"), 0)

	d.awaitPurge("cards WHERE title LIKE 'doomed%'")
	testkit.Equal(t, "the other column", d.owner.Titles(d.board.Todo), []string{"stays"})
	testkit.Equal(t, "deletions credited to the owner", d.count("changes WHERE field = 'deleted' AND actor_id = 1"), 451)
}

func TestALargeBoardIsHiddenAtOnceAndPurgedLater(t *testing.T) {
	d := newDoomed(t)
	d.owner.Do(fmt.Sprintf("POST /boards/%d/archive", d.board.ID), nil).OK()
	d.app.SQL.Exec("INSERT INTO webhooks (board_id, url, sealed_secret, vouched_by) VALUES ($1, '', '', 1)", d.board.ID)
	d.app.SQL.Exec("INSERT INTO webhook_deliveries (webhook_id, event, next_attempt_at) SELECT 1, '{}', NULL FROM generate_series(1, 1500)")
	sender, err := d.app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	_, err = sender.Exec(t.Context(), "UPDATE webhook_deliveries SET attempts = 1")
	testkit.Check(t, err)
	socket, _ := d.owner.Watch(d.board.ID)

	d.owner.Do(fmt.Sprintf("DELETE /boards/%d", d.board.ID), nil).OK() // though the sender holds the deliveries
	testkit.Check(t, sender.Commit(t.Context()))

	socket.Next("unsubscribed")
	d.expectHidden()
	d.owner.Do(fmt.Sprintf("GET /boards/%d", d.board.ID), nil).Refused(http.StatusNotFound, "not_found")
	testkit.Equal(t, "its child's parent", d.owner.Card(d.child).ParentID, nil)
	testkit.Equal(t, "boards in analytics, and webhooks that send", []int{d.count("analytics.boards"), d.count("webhooks WHERE NOT paused")}, []int{1, 0})

	d.awaitPurge(fmt.Sprint("boards WHERE id = ", d.board.ID))
	testkit.Equal(t, "left of its record", d.count(fmt.Sprint("changes WHERE board_id = ", d.board.ID)), 0)
}
