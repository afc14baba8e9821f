package webhook_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

func TestEachCommandIsOneEvent(t *testing.T) {
	w := start(t)
	owner, board := w.owner, w.board
	parent, label := owner.NewCard(board.Todo, "parent").ID, owner.NewLabel(board, "Bug")
	r := w.hook(board, "receiver.test", accept)

	card := testkit.Call[api.CardDetail](owner, fmt.Sprintf("POST /columns/%d/cards", board.Todo), JSON{"title": "a", "parent_id": parent}).ID
	r.expect("creating", "card.created a by Owner")
	do := func(method, path string, body any) {
		owner.Do(fmt.Sprintf("%s /cards/%d%s", method, card, path), body).OK()
	}

	owner.Move(card, JSON{"column_id": board.Todo, "after_id": parent})
	r.expect("a drop in place")
	owner.Move(card, JSON{"column_id": board.Todo, "before_id": parent})
	r.expect("reordering", "card.moved a todo>todo by Owner")
	owner.Move(card, JSON{"column_id": board.Done})
	r.expect("a move that also rolls up", "card.moved a todo>done by Owner")

	owner.Edit(card, JSON{"version": 1, "title": "b", "description": "text", "estimate": 2, "due_date": "2027-03-12", "parent_id": nil})
	r.expect("editing", "card.updated b [description due_date estimate parent_id title] by Owner")
	owner.Edit(card, JSON{"estimate": 2})
	r.expect("an edit that changes nothing")
	w.app.SQL.Exec("SELECT tag_cards($1, $2, $3, '{}', $4, '{}')", owner.ID, []int64{card}, []int64{label}, []int64{owner.ID})
	r.expect("tagging", "card.updated b [assignee_ids label_ids] by Owner")
	do("POST", "/comments", JSON{"body": "hello"})
	r.expect("commenting", "card.commented b hello by Owner")
	image := owner.Attach(card, "a.png", testkit.PNG(t, 1, 1))
	r.expect("attaching", "card.updated b [attachment] by Owner")
	do("PUT", "/cover", JSON{"attachment_id": image.ID})
	r.expect("choosing a cover", "card.updated b [cover] by Owner")

	do("POST", "/archive", nil)
	do("POST", "/restore", nil)
	do("POST", "/archive", nil)
	do("DELETE", "", nil)
	r.expect("the card's end", "card.archived b by Owner", "card.restored b by Owner", "card.archived b by Owner", "card.deleted b by Owner")
}

func TestAnEventShowsWhatWasCommitted(t *testing.T) {
	w := start(t)
	card := w.owner.NewCard(w.board.Todo, "a")
	r := w.hook(w.board, "receiver.test", accept)

	moved := w.owner.Move(card.ID, JSON{"column_id": w.board.Doing})
	event := r.events()[0]
	address := fmt.Sprintf("%s/boards/%d", w.app.URL, w.board.ID)
	testkit.Equal(t, "board", event.Data.Board, webhook.EventBoard{ID: w.board.ID, Name: "Board", URL: address, Rev: moved.Rev})
	testkit.Equal(t, "card", event.Data.Card, webhook.EventCard{
		ID: card.ID, Number: 1, Key: card.Key, Title: "a", ColumnID: &w.board.Doing, Position: &moved.Position, Version: &moved.Version,
		Blocked: new(false), BlockedReason: new(""), OpenBlockers: new(int32(0)),
		URL: address + "?card=" + card.Key, Column: event.Data.To,
	})
	testkit.Equal(t, "the log's copy", r.attempted(1).Event, event)
}

func TestChangesTypedInSQLAreEventsToo(t *testing.T) {
	w := start(t)
	w.owner.NewCards(w.board.Todo, "a", "b")
	r, sql := w.hook(w.board, "receiver.test", accept), w.app.SQL

	sql.Exec("UPDATE cards SET blocked = true")
	r.expect("an update", "card.updated a [blocked]", "card.updated b [blocked]")
	sql.Exec("BEGIN; UPDATE cards SET title = 'never'; ROLLBACK")
	sql.Exec("UPDATE cards SET title = title; UPDATE memberships SET position = position")
	r.expect("a rollback, and updates that change nothing")
	sql.Exec("BEGIN; SAVEPOINT s; DELETE FROM cards; ROLLBACK TO s; UPDATE cards SET estimate = 1 WHERE title = 'a'; COMMIT")
	r.expect("a rollback to a savepoint", "card.updated a [estimate]")
	sql.Exec("BEGIN; SET CONSTRAINTS ALL IMMEDIATE; UPDATE cards SET estimate = 2 WHERE title = 'a'; COMMIT")
	r.expect("an update with nothing deferred", "card.updated a [estimate]")
	sql.Exec(fmt.Sprintf("SELECT move_card(%d, 1, %d); SELECT move_card(%[1]d, 1, %[3]d)", w.owner.ID, w.board.Doing, w.board.Done))
	r.expect("two moves in one transaction", "card.moved a todo>done by Owner")
	sql.Exec("DELETE FROM cards WHERE title = 'b'")
	r.expect("a deletion", "card.deleted b")
	sql.Exec("DELETE FROM boards")
}

func TestRespacedNeighboursHaveNotMoved(t *testing.T) {
	w := start(t)
	cards := w.owner.NewCards(w.board.Todo, "a", "b", "c")
	// No room is left between a and b, and c already has the position that spreading them frees.
	w.app.SQL.Exec("UPDATE memberships SET position = CASE card_id WHEN $1 THEN 2 << 20 ELSE card_id END", cards[2])
	r := w.hook(w.board, "receiver.test", accept)

	w.owner.Move(cards[2], JSON{"column_id": w.board.Todo, "after_id": cards[0]})
	testkit.Equal(t, "order", w.owner.Titles(w.board.Todo), []string{"a", "c", "b"})
	r.expect("making room", "card.moved c todo>todo by Owner")
}

func TestNeitherBoardLearnsOfTheOther(t *testing.T) {
	w := start(t)
	secret := w.owner.NewBoard("Secret")
	w.app.SQL.Exec("UPDATE columns SET name = 'Secret' WHERE board_id = $1", secret.ID)
	w.owner.NewCards(secret.Todo, "Secret", "Secret")
	card := w.owner.NewCard(w.board.Todo, "a").ID
	w.app.SQL.Exec("SELECT tag_cards($1, $2, $3, '{}', $4, '{}')", w.owner.ID, []int64{card}, []int64{w.owner.NewLabel(w.board, "Bug")}, []int64{w.owner.ID})
	here, there := w.hook(w.board, "here.test", accept), w.hook(secret, "there.test", accept)

	w.owner.Move(card, JSON{"column_id": secret.Doing})
	here.expect("leaving", "card.moved a todo> by Owner")
	there.expect("arriving", "card.moved a >doing by Owner")
	testkit.Equal(t, "the card that left", here.attempted(1).Event.Data.Card, webhook.EventCard{ID: card, Number: 1, Key: w.board.Key + "-1", Title: "a"})

	parent := w.owner.NewCard(secret.Todo, "Secret").ID
	w.owner.Move(card, JSON{"column_id": w.board.Done})
	w.owner.Edit(card, JSON{"parent_id": parent})
	stranger := w.owner.Add(secret, w.app.User("Secret Owner"), "owner")
	stranger.Do(fmt.Sprintf("POST /cards/%d/archive", parent), nil).OK()
	stranger.Do(fmt.Sprintf("DELETE /cards/%d", parent), nil).OK()
	here.expect("returning", "card.moved a >done by Owner", "card.updated a [parent_id] by Owner", "card.updated a [parent_id]")
	if sent := testkit.Value[string](w.app.SQL, "SELECT jsonb_agg(event)::text FROM webhook_deliveries WHERE webhook_id = $1", here.ID); strings.Contains(sent, "Secret") {
		t.Errorf("the other board shows in %s", sent)
	}
}

func TestWritesThatShareACommitKeepTheirActors(t *testing.T) {
	w := start(t)
	users := []*testkit.Client{w.owner, w.owner.Add(w.board, w.app.User("Editor"), "editor")}
	r := w.hook(w.board, "receiver.test", accept)

	testkit.Concurrently(40, func(i int) api.CardDetail { return users[i%2].NewCard(w.board.Todo, users[i%2].Name) })
	testkit.Equal(t, "events", testkit.Tally(api.Map(r.events(), func(e webhook.WebhookEvent) string {
		return e.Data.Card.Title + " by " + e.Data.Actor.Name
	})), map[string]int{"Owner by Owner": 20, "Editor by Editor": 20})
}

func TestAWriteDoesNothingForItsBoardsWebhooks(t *testing.T) {
	w := start(t)
	w.hook(w.board, "receiver.test", accept)
	card := w.owner.NewCard(w.board.Todo, "a").ID

	tx, err := w.app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer func() { testkit.Check(t, tx.Rollback(t.Context())) }()
	work := func() (touched int) {
		testkit.Check(t, tx.QueryRow(t.Context(), `SELECT sum(seq_scan + idx_scan + n_tup_ins) FROM pg_stat_xact_user_tables
			WHERE relname IN ('webhooks', 'webhook_deliveries', 'river_job')`).Scan(&touched))
		return touched
	}
	before := work()
	_, err = tx.Exec(t.Context(), fmt.Sprintf("SELECT move_card(%d, %d, %d), add_comment(%[1]d, %[2]d, 'hello'); SET CONSTRAINTS ALL IMMEDIATE", w.owner.ID, card, w.board.Done))
	testkit.Check(t, err)
	testkit.Equal(t, "scans and rows", work()-before, 0)
}
