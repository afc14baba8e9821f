package board_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/board"
	"example.com/laneway/internal/testkit"
)

func TestCreateAndList(t *testing.T) {
	app, owner, first := testkit.StartWithBoard(t)
	owner.NewCards(first.Todo, "a", "b")
	app.User("Stranger").NewBoard("Private")
	keyed := owner.With("Idempotency-Key", "k")
	body := JSON{"name": "Another", "columns": []JSON{{"name": "Ideas"}, {"name": "No", "kind": "dropped"}}}

	created := testkit.Call[api.Board](keyed, "POST /boards", body)
	testkit.Equal(t, "columns", api.Map(created.Columns, func(c api.Column) string { return c.Name + " " + c.Kind }), []string{"Ideas todo", "No dropped"})
	testkit.Equal(t, "repeated", testkit.Call[api.Board](keyed, "POST /boards", body), created)
	testkit.Equal(t, "boards", testkit.Call[board.BoardList](owner, "GET /boards", nil).Boards, []board.BoardSummary{
		{ID: created.ID, Name: "Another", Key: "ANO", Role: "owner", MemberCount: 1},
		{ID: first.ID, Name: "Board", Key: "BOA", Role: "owner", MemberCount: 1, CardCount: 2},
	})
}

func TestEditSettings(t *testing.T) {
	_, owner, b := testkit.StartWithBoard(t)
	edit := fmt.Sprintf("PATCH /boards/%d", b.ID)

	owner.Do(edit, JSON{"time_zone": "America/Argentina/Buenos_Aires"}).OK()
	edited := testkit.Call[api.Board](owner, edit, JSON{"name": "Renamed"})
	testkit.Equal(t, "settings", []string{edited.Name, edited.TimeZone}, []string{"Renamed", "America/Argentina/Buenos_Aires"})
	testkit.Equal(t, "revision after changing nothing", testkit.Call[api.Board](owner, edit, JSON{"name": "Renamed"}).Rev, edited.Rev)
	testkit.Equal(t, "an old name", testkit.Call[api.Board](owner, edit, JSON{"time_zone": "Asia/Calcutta"}).TimeZone, "Asia/Kolkata")

	for _, patch := range []JSON{{"time_zone": "Mars/Olympus"}, {"time_zone": "UTC+3"}, {"time_zone": "CST"}, {"time_zone": "Etc/GMT+99"}, {"name": nil}, {"time_zone": ""}, {"name": " "}} {
		owner.Do(edit, patch).Refused(http.StatusUnprocessableEntity, "invalid")
	}
}

func TestArchivedBoardIsReadOnlyAndCanBeDeleted(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	card := owner.NewCard(b.Todo, "a")
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", b.ID), JSON{
		"card_ids": []int64{card.ID}, "add_label_ids": []int64{owner.NewLabel(b, "Bug")}, "add_assignee_ids": []int64{owner.ID},
	}).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/comments", card.ID), JSON{"body": "text"}).OK()
	other, traveller := owner.NewBoard("Other"), owner.NewCard(b.Todo, "moved away")
	owner.Move(traveller.ID, JSON{"column_id": other.Todo})
	archive, remove := fmt.Sprintf("POST /boards/%d/archive", b.ID), fmt.Sprintf("DELETE /boards/%d", b.ID)

	owner.Do(remove, nil).Refused(http.StatusConflict, "not_archived")
	owner.Do(archive, nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/move", card.ID), JSON{"column_id": b.Done}).Refused(http.StatusConflict, "archived")
	testkit.Equal(t, "cards", owner.Titles(b.Todo), []string{"a"})
	owner.Do(fmt.Sprintf("POST /boards/%d/restore", b.ID), nil).OK()
	owner.Move(card.ID, JSON{"column_id": b.Done})

	owner.Do(archive, nil).OK()
	socket, _ := owner.Watch(b.ID)
	testkit.Equal(t, "status", owner.Do(remove, nil).Status, http.StatusNoContent)
	testkit.Equal(t, "why the room closed", socket.Expect("unsubscribed").Reason, "revoked")
	testkit.Eventually(t, "the board is purged", func() bool { return testkit.Value[int](app.SQL, "SELECT count(*) FROM boards") == 1 })
	testkit.Equal(t, "cards left", testkit.Column[string](app.SQL, "SELECT title FROM cards"), []string{"moved away"})
}

func TestBoardAlwaysKeepsAnOwner(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	self := fmt.Sprintf("/boards/%d/members/%d", b.ID, owner.ID)
	owner.Do("PUT "+self, JSON{"role": "editor"}).Refused(http.StatusConflict, "last_owner")
	owner.Do("DELETE "+self, nil).Refused(http.StatusConflict, "last_owner")
	owner.Do(fmt.Sprintf("PUT /boards/%d/members/999", b.ID), JSON{"role": "editor"}).Refused(http.StatusNotFound, "not_found")

	owners := []*testkit.Client{owner, owner.Add(b, app.Sibling().User("Second Owner"), "owner")}
	statuses := testkit.Concurrently(2, func(i int) int {
		return owners[i].Do(fmt.Sprintf("DELETE /boards/%d/members/%d", b.ID, owners[i].ID), nil).Status
	})
	testkit.Equal(t, "both leaving at once", testkit.Tally(statuses), map[int]int{http.StatusNoContent: 1, http.StatusConflict: 1})
}

func TestViewerMayLeave(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	viewer := owner.Add(b, app.User("Viewer"), "viewer")

	viewer.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", b.ID, viewer.ID), nil).OK()
	viewer.Do(fmt.Sprintf("GET /boards/%d", b.ID), nil).Refused(http.StatusNotFound, "not_found")
}

func TestLabels(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	label, card := owner.NewLabel(b, "Été"), owner.NewCard(b.Todo, "a")
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", card.ID, label), nil).OK()
	create := fmt.Sprintf("POST /boards/%d/labels", b.ID)

	owner.Do(create, JSON{"name": "éTÉ"}).Refused(http.StatusConflict, "label_exists")
	testkit.Equal(t, "recoloured", testkit.Call[api.Label](owner, fmt.Sprintf("PATCH /labels/%d", label), JSON{"color": "red"}),
		api.Label{ID: label, BoardID: b.ID, Name: "Été", Color: "red"})
	owner.Do(fmt.Sprintf("DELETE /labels/%d", label), nil).OK()
	testkit.Equal(t, "labels on the card", owner.Card(card.ID).LabelIDs, nil)

	app.SQL.Exec("INSERT INTO labels (board_id, name) SELECT $1, n FROM generate_series(1, 1000) n", b.ID)
	owner.Do(create, JSON{"name": "one too many"}).Refused(http.StatusConflict, "too_many")
}
