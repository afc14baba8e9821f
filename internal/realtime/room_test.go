package realtime_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestAMoveReachesAnotherInstance(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")
	viewer := owner.Add(board, app.Sibling().User("Viewer"), "viewer")
	withDeltas, rev := viewer.Watch(board.ID)
	idsOnly := viewer.Socket()
	idsOnly.Send(JSON{"type": "subscribe", "board_id": board.ID})
	idsOnly.Expect("subscribed")

	moved := owner.Move(card.ID, JSON{"column_id": board.Done})

	want := testkit.Frame{Type: "changed", BoardID: board.ID, From: rev, Rev: rev + 1, CardIDs: []int64{card.ID}}
	testkit.Equal(t, "ids", idsOnly.Next(), want)
	want.Cards = []api.Card{moved.Card}
	want.Counts = testkit.Call[api.CardSet](viewer, fmt.Sprintf("GET /boards/%d/cards", board.ID), nil).Counts
	testkit.Equal(t, "deltas", withDeltas.Next(), want)
}

func TestOneRoomAtATime(t *testing.T) {
	app, owner, first := testkit.StartWithBoard(t)
	second := owner.NewBoard("Second")
	socket, _ := owner.Watch(first.ID)

	socket.Send(JSON{"type": "subscribe", "board_id": second.ID})
	socket.Expect("subscribed")
	owner.NewCard(first.Todo, "unheard")
	owner.NewCard(second.Todo, "heard")
	testkit.Equal(t, "board", socket.Expect("changed").BoardID, second.ID)

	socket.Send(JSON{"type": "unsubscribe", "board_id": second.ID})
	testkit.Equal(t, "reply", socket.Next(), testkit.Frame{Type: "unsubscribed", BoardID: second.ID})
	owner.NewCard(second.Todo, "unheard")
	socket.Send(JSON{"type": "subscribe", "board_id": app.User("Stranger").NewBoard("Private").ID})
	testkit.Equal(t, "a stranger's board", socket.Expect("error").Code, "not_found")
}

func TestWritesTypedInPsqlReachScreens(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ids := owner.NewCards(board.Todo, "a", "b")
	socket, rev := owner.Watch(board.ID)

	app.SQL.Exec("BEGIN; UPDATE cards SET title = 'rolled back'; ROLLBACK")
	app.SQL.Exec(`BEGIN; UPDATE cards SET title = 'typed' WHERE title = 'a';
		SAVEPOINT s; UPDATE cards SET title = 'undone' WHERE title = 'b'; ROLLBACK TO s;
		UPDATE cards SET estimate = 1 WHERE title = 'typed'; COMMIT`)
	frame := socket.Expect("changed")
	testkit.Equal(t, "revisions", []int64{frame.From, frame.Rev}, []int64{rev, rev + 1})
	testkit.Equal(t, "cards", testkit.TitlesOf(frame.Cards), []string{"typed"})

	app.SQL.Exec(`BEGIN; SET CONSTRAINTS ALL IMMEDIATE;
		UPDATE cards SET estimate = 2 WHERE title = 'typed'; UPDATE cards SET estimate = 2 WHERE title = 'b'; COMMIT`)
	// That took several revisions, which may arrive in one frame or in many.
	last := testkit.Call[api.CardSet](owner, fmt.Sprintf("GET /boards/%d/cards", board.ID), nil).Rev
	var heard []int64
	for frame.Rev < last {
		frame = socket.Expect("changed")
		heard = append(heard, frame.CardIDs...)
	}
	testkit.Equal(t, "cards heard of with immediate triggers", slices.Compact(heard), ids)

	app.SQL.Exec("DELETE FROM cards WHERE title = 'b'")
	testkit.Equal(t, "count after a deletion", socket.Expect("changed").Counts[strconv.FormatInt(board.Todo, 10)], 1)
}

func TestLargeAndStructuralChangesReload(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	socket, rev := owner.Watch(board.ID)

	app.SQL.Exec("SELECT create_card($1, $2, 'a') FROM generate_series(1, 200)", owner.ID, board.Todo)
	testkit.Equal(t, "ids", len(socket.Expect("changed").CardIDs), 200)
	rev++
	for _, sql := range []string{
		"SELECT create_card(1, 1, 'b') FROM generate_series(1, 201)",
		"UPDATE cards SET estimate = 1",
		"UPDATE boards SET name = 'Renamed'",
		"UPDATE columns SET wip_limit = 3",
		"UPDATE users SET name = 'Renamed'",
		"INSERT INTO labels (board_id, name) VALUES (1, 'Bug')",
	} {
		app.SQL.Exec(sql)
		rev++
		testkit.Equal(t, sql, socket.Next(), testkit.Frame{Type: "reload", BoardID: board.ID, Rev: rev})
	}
}

func TestRemovedMemberHearsNothingMore(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	member := owner.Add(board, app.Sibling().User("Member"), "viewer")
	socket, _ := member.Watch(board.ID)

	app.SQL.Exec(fmt.Sprintf("BEGIN; SELECT create_card(1, %d, 'secret'); DELETE FROM members WHERE user_id = %d; COMMIT", board.Todo, member.ID))
	owner.NewCard(board.Todo, "another secret")

	testkit.Equal(t, "frame", socket.Next(), testkit.Frame{Type: "unsubscribed", BoardID: board.ID, Reason: "revoked"})
	socket.Send(JSON{"type": "subscribe", "board_id": board.ID})
	testkit.Equal(t, "subscribing again", socket.Expect("error").Code, "not_found")
}

func TestAPayloadIsOnlyAHint(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	stranger := app.User("Stranger")
	secret := stranger.NewCard(stranger.NewBoard("Private").Todo, "secret")
	socket, rev := owner.Watch(board.ID)

	app.SQL.Exec("SELECT pg_notify(channel, 'nonsense') FROM secrets")
	app.SQL.Exec("SELECT send_signal($1)", JSON{"board": board.ID, "rev": rev + 1000, "cards": []int64{secret.ID}})
	card := owner.NewCard(board.Todo, "real")

	frame := socket.Next()
	testkit.Equal(t, "revision", frame.Rev, card.Rev)
	testkit.Equal(t, "leaked", slices.Contains(testkit.TitlesOf(frame.Cards), "secret"), false)
}

func TestASignalFromBeforeTheRoomOpenedCostsNoReload(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	card := owner.NewCard(board.Todo, "a")
	socket, rev := owner.Watch(board.ID)

	// Sent by one commit, each pair arrives together.
	for range 20 {
		app.SQL.Exec(fmt.Sprintf(`BEGIN; SELECT send_signal('{"board": %d, "rev": %d}');
			UPDATE cards SET estimate = 1; COMMIT`, board.ID, rev))
		testkit.Equal(t, "cards", socket.Expect("changed").CardIDs, []int64{card.ID})
	}
}

func TestKilledListenerLeavesNoScreenStale(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	removed, signedOut := owner.Add(board, app.User("Removed"), "viewer"), app.User("Signed Out")
	card := owner.NewCard(board.Todo, "a")
	watching, _ := owner.Watch(board.ID)
	revoked, _ := removed.Watch(board.ID)
	idle := signedOut.Socket()

	unheard(app, fmt.Sprintf("UPDATE cards SET title = 'missed'; DELETE FROM members WHERE user_id = %d; DELETE FROM credentials WHERE user_id = %d",
		removed.ID, signedOut.ID))
	app.SQL.Exec(endListener)

	testkit.Equal(t, "frame", watching.Next(), testkit.Frame{Type: "reload", BoardID: board.ID, Rev: owner.Card(card.ID).Rev})
	testkit.Equal(t, "reason", revoked.Expect("unsubscribed").Reason, "revoked")
	idle.ExpectClose(4401)
	owner.Move(card.ID, JSON{"column_id": board.Done})
	watching.Expect("changed")
}

func TestAHoleInTheRevisionsReloads(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	socket, rev := owner.Watch(board.ID)

	app.SQL.Exec("UPDATE boards SET rev = rev + 1")
	socket.Expect("reload")
	app.SQL.Exec(`BEGIN; ALTER TABLE boards DISABLE TRIGGER send_announcement; SELECT create_card(1, 1, 'missed');
		SET CONSTRAINTS ALL IMMEDIATE; ALTER TABLE boards ENABLE TRIGGER send_announcement; COMMIT`)
	owner.NewCard(board.Todo, "heard")
	testkit.Equal(t, "frame", socket.Next(), testkit.Frame{Type: "reload", BoardID: board.ID, Rev: rev + 3})
}

// floodRoom sends more than a socket's buffers hold, and shows that a healthy reader keeps up.
func floodRoom(t *testing.T, app *testkit.Instance, healthy *testkit.Socket) (rev int64) {
	t.Helper()
	for range 60 {
		app.SQL.Exec("UPDATE cards SET estimate = coalesce(estimate, 0) + 1")
		rev = healthy.Expect("changed").Rev
	}
	return rev
}

func startWithHeavyCards(t *testing.T, writeTimeout time.Duration) (*testkit.Instance, *testkit.Client, testkit.Board) {
	t.Helper()
	app, owner, board := testkit.StartWithBoard(t, func(c *server.Config) { c.Sockets.WriteTimeout = writeTimeout })
	app.SQL.Exec("SELECT create_card($1, $2, $3) FROM generate_series(1, 50)", owner.ID, board.Todo, strings.Repeat("<", 1000))
	return app, owner, board
}

func TestSlowSocketCollapsesToAReload(t *testing.T) {
	app, owner, board := startWithHeavyCards(t, time.Hour)
	slow, rev := owner.Watch(board.ID)
	healthy, _ := owner.Watch(board.ID)
	last := floodRoom(t, app, healthy)

	var types []string
	for rev < last {
		frame := slow.Next()
		if frame.Type == "changed" {
			testkit.Equal(t, "what the frame builds on", frame.From, rev)
		}
		types, rev = append(types, frame.Type), frame.Rev
	}
	testkit.Equal(t, "reloads", testkit.Tally(types)["reload"], 1)
}

func TestStuckSocketIsDropped(t *testing.T) {
	app, owner, board := startWithHeavyCards(t, 3*time.Second)
	stuck := owner.Add(board, app.User("Stuck"), "viewer")
	stuck.Watch(board.ID)
	healthy, _ := owner.Watch(board.ID)
	present := func() int {
		return testkit.Value[int](app.SQL, "SELECT coalesce(sum(cardinality(user_ids)), 0) FROM presence")
	}
	testkit.Eventually(t, "both are present", func() bool { return present() == 2 })

	floodRoom(t, app, healthy)
	testkit.Eventually(t, "the stuck one is gone", func() bool { return present() == 1 })
}

func TestPresenceSpansInstances(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	visitor := owner.Add(board, app.Sibling().User("Visitor"), "viewer")
	socket, _ := owner.Watch(board.ID)
	testkit.Equal(t, "alone", socket.Expect("presence").UserIDs, []int64{owner.ID})

	firstTab, _ := visitor.Watch(board.ID)
	secondTab, _ := visitor.Watch(board.ID)
	testkit.Equal(t, "together", socket.Expect("presence").UserIDs, []int64{owner.ID, visitor.ID})
	testkit.Equal(t, "as the visitor sees it", secondTab.Expect("presence").UserIDs, []int64{owner.ID, visitor.ID})

	testkit.Check(t, firstTab.Conn.CloseNow())
	testkit.Check(t, secondTab.Conn.CloseNow())
	testkit.Equal(t, "alone again", socket.Expect("presence").UserIDs, []int64{owner.ID})
}

func TestUserHearsOfTheirOwnBoardsAndCards(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	user := app.Sibling().User("User")
	card := owner.NewCard(board.Todo, "a")
	socket := user.Socket()

	owner.Add(board, user, "editor")
	socket.Expect("user_changed")
	user.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", card.ID, user.ID), nil).OK()
	testkit.Equal(t, "what changed", socket.Expect("user_changed").Only, "cards")
	owner.Move(card.ID, JSON{"column_id": board.Done})
	testkit.Equal(t, "what changed", socket.Expect("user_changed").Only, "cards")
}
