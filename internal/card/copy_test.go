package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func TestACopyHasTheCardsContentsAndNoPast(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor, hidden := owner.Add(board, app.User("Editor"), "editor"), owner.NewBoard("Hidden")
	_, size := owner.NewField(board, "Size", "select", "Large")
	ids := owner.NewCards(board.Todo, "Epic", "First", "Second", "Archived")
	epic, first, second, secret := ids[0], ids[1], ids[2], owner.NewCard(hidden.Todo, "Secret").ID
	for _, child := range []int64{first, ids[3], secret} {
		owner.Edit(child, JSON{"parent_id": epic})
	}
	owner.Edit(second, JSON{"parent_id": first})
	file := owner.Attach(epic, "plan.png", testkit.PNG(t, 4, 4))
	owner.Edit(epic, JSON{"description": fmt.Sprintf("![](attachment:%d)", file.ID), "version": 1, "priority": "high", "fields": JSON{size: "Large"}})
	owner.Move(first, JSON{"column_id": board.Done})
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", ids[3]), nil).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", epic, owner.NewLabel(board, "Bug")), nil).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", epic, owner.ID), nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/comments", epic), JSON{"body": "Said once"}).OK()

	route := fmt.Sprintf("POST /cards/%d/copy", epic)
	source, made := owner.Card(epic), testkit.Call[api.CardDetail](editor, route, JSON{"title": "Again", "with_children": true})
	testkit.Equal(t, "contents", []any{made.Priority, made.LabelIDs, made.AssigneeIDs, testkit.FieldsOf(t, made.Card)},
		[]any{source.Priority, source.LabelIDs, source.AssigneeIDs, JSON{size: "Large"}})
	testkit.Equal(t, "its own file", made.Description, testkit.Value[string](app.SQL, "SELECT format('![](attachment:%s)', id) FROM attachments WHERE card_id = $1", made.ID))
	testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"Epic", "Again", "Second", "First", "Second"})
	testkit.Equal(t, "copies, with their parents, comments and visits", testkit.Column[string](app.SQL, `
		SELECT concat_ws(' ', c.title, p.title, p.id >= $1, c.comment_count, (SELECT count(*) FROM memberships WHERE card_id = c.id))
		FROM cards c LEFT JOIN cards p ON p.id = c.parent_id WHERE c.id >= $1 ORDER BY c.id`, made.ID), []string{"Again 0 1", "First Again t 0 1", "Second First t 0 1"})

	owner.Do(route, JSON{"column_id": hidden.Todo}).Refused(http.StatusUnprocessableEntity, "invalid")
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Doing), JSON{"wip_limit": 2, "wip_mode": "hard"}).OK()
	owner.Do(route, JSON{"column_id": board.Doing, "with_children": true}).Refused(http.StatusConflict, "wip_limit")
	owner.Do(route, JSON{"with_children": true}).OK()
	testkit.Equal(t, "children on another board", owner.Titles(hidden.Todo), []string{"Secret", "Secret"})
}

func TestACopiedColumnLeavesFlowFiguresAlone(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	for _, id := range owner.NewCards(board.Doing, "One", "Two") {
		owner.Move(id, JSON{"column_id": board.Done})
	}
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Done), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	const finished = "SELECT (SELECT sum(finished) FROM analytics.throughput)::bigint"
	before := testkit.Value[int](app.SQL, finished)

	column := testkit.Call[api.Column](owner, fmt.Sprintf("POST /columns/%d/copy", board.Done), JSON{"name": "Shipped", "with_cards": true})
	testkit.Equal(t, "the copy", fmt.Sprint(column.Name, column.Kind, *column.WIPLimit, column.WIPMode, owner.Titles(column.ID)), "Shippeddone1hard[One Two]")
	testkit.Equal(t, "finished", []int{before, testkit.Value[int](app.SQL, finished)}, []int{2, 2})

	app.SQL.NewCards(owner.ID, board.Todo, 201, "'Many'")
	route := fmt.Sprintf("POST /columns/%d/copy", board.Todo)
	owner.Do(route, JSON{"with_cards": true}).Refused(http.StatusConflict, "too_many")
	owner.Do(route, JSON{}).OK()
	testkit.Equal(t, "columns", api.Map(owner.View(board.ID, "").Board.Columns, func(c api.Column) string { return fmt.Sprint(c.Name, " ", c.Count) }),
		[]string{"To do 201", "To do 0", "Doing 0", "Done 2", "Shipped 2"})
}
