package webhook_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"example.com/laneway/internal/activity"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/webhook"
)

// holdCursors keeps every webhook from reading the record until release is called.
func (w *world) holdCursors() (release func()) {
	tx, err := w.app.SQL.Pool.Begin(w.t.Context())
	testkit.Check(w.t, err)
	_, err = tx.Exec(w.t.Context(), "SELECT FROM record_cursors FOR NO KEY UPDATE")
	testkit.Check(w.t, err)
	return func() {
		testkit.Check(w.t, tx.Rollback(w.t.Context()))
		w.app.SQL.Exec("SELECT wake_webhook(id) FROM webhooks")
	}
}

func TestEachCommandInACommitNamesItsOwnActor(t *testing.T) {
	w := start(t)
	editor := w.owner.Add(w.board, w.app.User("Editor"), "editor")
	id, label := w.owner.NewCard(w.board.Todo, "a").ID, w.owner.NewLabel(w.board, "Bug")
	w.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, label), nil).OK()
	r := w.hook(w.board, "receiver.test", accept)

	w.app.SQL.Exec(fmt.Sprintf(`SELECT delete_label(%d, %d); SELECT edit_card(%d, %d, '{"title": "b"}')`, w.owner.ID, label, editor.ID, id))
	r.expect("one commit", "card.updated b [label_ids] by Owner", "card.updated b [title] by Editor")

	w.app.SQL.Exec(fmt.Sprintf(`SELECT edit_card(%d, %d, '{"estimate": 1}'); SET LOCAL laneway.command = 2;
		SELECT edit_card(%[1]d, %[2]d, '{"blocked": true}')`, editor.ID, id))
	r.expect("two of one person's", "card.updated b [estimate] by Editor", "card.updated b [blocked] by Editor")
}

func TestALateReaderSeesEachCardAsItWasCommitted(t *testing.T) {
	w := start(t)
	writer, random := testkit.NewRandomWriter(w.app, w.owner, w.board, 6), rand.New(rand.NewPCG(1, 2))
	w.app.SQL.Exec("UPDATE memberships SET position = card_id") // so that drops must make room
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()

	committed := map[[2]int64]webhook.EventCard{} // by revision and card
	for range 250 {
		writer.Write(random)
		for _, c := range testkit.Call[activity.ChangedCards](w.owner, fmt.Sprintf("GET /boards/%d/changes", w.board.ID), nil).Cards {
			committed[[2]int64{c.Rev, c.ID}] = webhook.EventCard{
				ID: c.ID, Number: c.Number, Key: c.Key, Title: c.Title, ColumnID: &c.ColumnID, Position: &c.Position, Version: &c.Version,
				DueDate: c.DueDate, Estimate: c.Estimate, Blocked: &c.Blocked, BlockedReason: &c.BlockedReason, OpenBlockers: &c.OpenBlockers,
				LabelIDs: c.LabelIDs, AssigneeIDs: c.AssigneeIDs, ParentID: c.ParentID, ArchivedAt: c.ArchivedAt,
			}
		}
	}
	release()

	compared := map[string]int{}
	for _, event := range r.events() {
		if want, ok := committed[[2]int64{event.Data.Board.Rev, event.Data.Card.ID}]; ok {
			got := event.Data.Card
			tagID := func(tag webhook.EventTag) int64 { return tag.ID }
			testkit.Equal(t, "what is named", [][]int64{{got.Column.ID}, api.Map(got.Labels, tagID), api.Map(got.Assignees, tagID)},
				[][]int64{{*want.ColumnID}, want.LabelIDs, want.AssigneeIDs})
			want.URL = fmt.Sprintf("%s/boards/%d?card=%s", w.app.URL, w.board.ID, want.Key)
			want.Column, want.Labels, want.Assignees, want.ParentKey = got.Column, got.Labels, got.Assignees, got.ParentKey
			testkit.Equal(t, fmt.Sprint(event.Type, " at revision ", event.Data.Board.Rev), event.Data.Card, want)
			compared[event.Type]++
		}
	}
	testkit.Equal(t, fmt.Sprint("types among ", compared), len(compared), 6)
}

func TestWhatIsDeletedBeforeItIsReadIsStillDelivered(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()

	id := w.owner.NewCard(w.board.Todo, "a").ID
	comment := testkit.Call[card.Comment](w.owner, fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": "first"}).ID
	w.owner.Do(fmt.Sprintf("PATCH /comments/%d", comment), JSON{"body": "second"}).OK()
	w.owner.Move(id, JSON{"column_id": w.owner.NewBoard("Other").Todo})
	w.owner.Edit(id, JSON{"version": 1, "title": "elsewhere"})
	w.owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	w.owner.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
	release()
	r.expect("all of it", "card.created a by Owner", "card.commented a first by Owner", "card.moved a todo> by Owner")
}

func TestPausingKeepsEarlierEventsAndPassesOverLaterOnes(t *testing.T) {
	w := start(t)
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()

	w.owner.NewCard(w.board.Todo, "before")
	r.edit(JSON{"paused": true}).OK()
	w.owner.NewCard(w.board.Todo, "during")
	release()
	r.edit(JSON{"paused": false}).OK()
	w.owner.NewCard(w.board.Todo, "after")
	r.expect("resuming", "card.created before by Owner", "card.created after by Owner")
}

func TestANewFieldTakesOneLine(t *testing.T) {
	w := start(t)
	id := w.owner.NewCard(w.board.Todo, "a").ID
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()
	list, err := os.ReadFile("../../db/functions/history/tracked_fields.sql")
	testkit.Check(t, err)
	w.app.SQL.Exec("ALTER TABLE cards ADD points integer;" + strings.Replace(string(list), "'title',", "'points', c.points, 'title',", 1))

	w.app.SQL.Exec("UPDATE cards SET points = 3")
	w.app.SQL.Exec("UPDATE cards SET points = 5")
	release()

	past := testkit.Call[card.HistoryPage](w.owner, fmt.Sprintf("GET /cards/%d/history", id), nil).Events[0]
	testkit.Equal(t, "history", []string{past.Field, *past.From, *past.To}, []string{"points", "3", "5"})
	latest := testkit.Call[activity.ActivityPage](w.owner, fmt.Sprintf("GET /boards/%d/activity", w.board.ID), nil).Events[0]
	testkit.Equal(t, "activity", latest.Changes, []activity.ActivityChange{{Field: "points", From: new("3"), To: new("5")}})
	for _, points := range []string{`"points": 3`, `"points": 5`} {
		body := string(r.next().body)
		testkit.Equal(t, body, api.Map([]string{points, `"fields": ["points"]`}, func(part string) bool { return strings.Contains(body, part) }), []bool{true, true})
	}
}

func TestADeletionDoesNotOvertakeEarlierEvents(t *testing.T) {
	w := start(t)
	id := w.owner.NewCard(w.board.Todo, "a").ID
	w.owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	r := w.hook(w.board, "receiver.test", accept)
	release := w.holdCursors()

	w.owner.NewCard(w.board.Todo, "b")
	w.owner.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
	w.app.SQL.Exec("SELECT finish_delivery(id, attempts, '', 200, NULL, NULL, 0) FROM claim_delivery($1, '')", r.ID) // a sender that comes early
	release()
	r.expect("both", "card.created b by Owner", "card.deleted a by Owner")
}

func TestWebhooksThatAreSlowToReadTheRecordHoldUpNoScreen(t *testing.T) {
	w := start(t)
	other := w.owner.NewBoard("Other")
	socket, rev := w.owner.Watch(other.ID)
	for i := range 6 {
		w.hook(w.board, fmt.Sprintf("receiver%d.test", i), accept)
	}
	w.app.SQL.Exec(`CREATE TABLE stall AS SELECT;
		CREATE OR REPLACE FUNCTION advance_webhook(_webhook_id bigint) RETURNS boolean LANGUAGE plpgsql AS $$ BEGIN
			WHILE EXISTS (SELECT FROM stall) LOOP PERFORM pg_sleep(0.05); END LOOP;
			RETURN false;
		END $$`)
	defer w.app.SQL.Exec("DELETE FROM stall")
	w.owner.NewCard(w.board.Todo, "a")
	testkit.Eventually(t, "the jobs have all the connections that they may", func() bool {
		return testkit.Value[int](w.app.SQL, "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'") >= 3
	})

	w.owner.NewCard(other.Todo, "b")
	testkit.Equal(t, "told of", socket.Next("changed").Rev, rev+1)
}
