package board_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func columnNames(columns []api.Column) []string {
	return api.Map(columns, func(c api.Column) string { return c.Name })
}

func TestReorderColumns(t *testing.T) {
	_, owner, b := testkit.StartWithBoard(t)
	review := testkit.Call[api.Column](owner, fmt.Sprintf("POST /boards/%d/columns", b.ID), JSON{"name": "Review", "kind": "doing"}).ID
	move := func(id int64, anchor JSON) []string {
		owner.Do(fmt.Sprintf("POST /columns/%d/move", id), anchor).OK()
		return columnNames(owner.View(b.ID, "").Board.Columns)
	}

	testkit.Equal(t, "after", move(review, JSON{"after_id": b.Doing}), []string{"To do", "Doing", "Review", "Done"})
	testkit.Equal(t, "first", move(b.Done, JSON{"before_id": b.Todo}), []string{"Done", "To do", "Doing", "Review"})
	testkit.Equal(t, "last", move(b.Done, JSON{}), []string{"To do", "Doing", "Review", "Done"})
	owner.Do(fmt.Sprintf("POST /columns/%d/move", review), JSON{"after_id": owner.NewBoard("Other").Todo}).Refused(http.StatusConflict, "stale_anchor")
}

func TestUndoOfAColumnsMoveNeverOverridesSomeoneElse(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	other := owner.Add(b, app.User("Other"), "editor")
	route := fmt.Sprintf("POST /columns/%d/move", b.Done)
	moveBefore := func(id int64) JSON {
		return testkit.Call[struct{ Undo JSON }](owner, route, JSON{"before_id": id, "undoable": true}).Undo
	}
	names := func() []string { return columnNames(owner.View(b.ID, "").Board.Columns) }

	first, second := moveBefore(b.Doing), moveBefore(b.Todo)
	other.Do(fmt.Sprintf("POST /boards/%d/columns", b.ID), JSON{"name": "New"}).OK()
	other.Do(fmt.Sprintf("POST /columns/%d/archive", b.Doing), nil).OK()
	owner.Add(b, app.User("Viewer"), "viewer").Do(route, second).Refused(http.StatusForbidden, "forbidden")
	owner.Do(route, JSON{"revert": second["revert"], "after_id": b.Todo}).Refused(http.StatusUnprocessableEntity, "invalid")
	owner.Do(route, second).OK()
	owner.Do(route, first).OK()
	other.Do(fmt.Sprintf("POST /columns/%d/restore", b.Doing), nil).OK()
	testkit.Equal(t, "both undone", names(), []string{"To do", "Doing", "Done", "New"})

	undo := moveBefore(b.Todo)
	other.Do(route, JSON{}).OK()
	owner.Do(route, undo).Refused(http.StatusConflict, "changed_since")
	testkit.Equal(t, "as the other left it", names(), []string{"To do", "Doing", "New", "Done"})
}

func TestEditColumnLeavesOmittedFields(t *testing.T) {
	_, owner, b := testkit.StartWithBoard(t)
	edit := fmt.Sprintf("PATCH /columns/%d", b.Doing)

	owner.Do(edit, JSON{"wip_limit": 3, "kind": "dropped"}).OK()
	got := testkit.Call[api.Column](owner, edit, JSON{"name": "Parked"})
	testkit.Equal(t, "column", []any{got.Name, got.Kind, got.WIPLimit, got.WIPMode}, []any{"Parked", "dropped", new(int32(3)), "soft"})
	owner.Do(edit, JSON{"wip_limit": 0}).Refused(http.StatusUnprocessableEntity, "invalid")
}

func TestOnlyADoingColumnCanBeWaiting(t *testing.T) {
	_, owner, b := testkit.StartWithBoard(t)
	edit := fmt.Sprintf("PATCH /columns/%d", b.Doing)

	owner.Do(edit, JSON{"waiting": true}).OK()
	owner.Do(edit, JSON{"waiting": true, "kind": "todo"}).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "renamed", testkit.Call[api.Column](owner, edit, JSON{"name": "Ready"}).Waiting, true)
	testkit.Equal(t, "its copy", testkit.Call[api.Column](owner, fmt.Sprintf("POST /columns/%d/copy", b.Doing), JSON{}).Waiting, true)
	testkit.Equal(t, "of another kind", testkit.Call[api.Column](owner, edit, JSON{"kind": "todo"}).Waiting, false)
}

func TestArchivedColumnKeepsItsCardsAndItsPlace(t *testing.T) {
	_, owner, b := testkit.StartWithBoard(t)
	owner.NewCard(b.Doing, "inside")
	outside := owner.NewCard(b.Todo, "outside")

	owner.Do(fmt.Sprintf("POST /columns/%d/archive", b.Doing), nil).OK()
	view := owner.View(b.ID, "")
	testkit.Equal(t, "columns in view", len(view.Columns), 2)
	testkit.Equal(t, "archived", columnNames(view.Board.ArchivedColumns), []string{"Doing"})
	owner.Do(fmt.Sprintf("POST /cards/%d/move", outside.ID), JSON{"column_id": b.Doing}).Refused(http.StatusConflict, "archived")

	owner.Do(fmt.Sprintf("POST /columns/%d/restore", b.Doing), nil).OK()
	testkit.Equal(t, "cards", testkit.TitlesOf(owner.View(b.ID, "").Columns[1].Cards), []string{"inside"})
}

func TestDeletedColumnTakesItsCardsButNoOtherHistory(t *testing.T) {
	app, owner, b := testkit.StartWithBoard(t)
	passerBy := owner.NewCards(b.Doing, "passed through", "inside")[0]
	owner.Move(passerBy, JSON{"column_id": b.Done})
	remove := fmt.Sprintf("DELETE /columns/%d", b.Doing)

	owner.Do(remove, nil).Refused(http.StatusConflict, "not_archived")
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", b.Doing), nil).OK()
	owner.Do(remove, nil).OK()

	testkit.Equal(t, "visits left", testkit.Column[int64](app.SQL, "SELECT card_id FROM memberships"), []int64{passerBy, passerBy})
	testkit.Equal(t, "archived columns", owner.View(b.ID, "").Board.ArchivedColumns, nil)
	owner.Do(fmt.Sprintf("POST /columns/%d/restore", b.Doing), nil).Refused(http.StatusNotFound, "not_found")
}
