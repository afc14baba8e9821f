package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// undoable makes a move, and returns what sends its undo to the same route.
func undoable(c *testkit.Client, route string, body JSON) func() testkit.Reply {
	body["undoable"] = true
	undo := testkit.Call[struct{ Undo JSON }](c, route, body).Undo
	return func() testkit.Reply { return c.Do(route, undo) }
}

func moveRoute(id int64) string { return fmt.Sprintf("POST /cards/%d/move", id) }

func batchRoute(board testkit.Board) string {
	return fmt.Sprintf("POST /boards/%d/batch/move", board.ID)
}

func TestUndoFindsItsPlaceAmongChangedNeighbours(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.Add(board, app.User("Other"), "editor")
	const b, c, d = 1, 2, 3

	for name, test := range map[string]struct {
		leave, toEnd []int
		respread     bool
		want         []string
	}{
		"the one above left":                {leave: []int{b}, want: []string{"a", "c", "d", "e"}},
		"the one below left":                {leave: []int{d}, want: []string{"a", "b", "c", "e"}},
		"both left":                         {leave: []int{b, d}, want: []string{"a", "c", "e"}},
		"the one above went to the end":     {toEnd: []int{b}, want: []string{"a", "c", "d", "e", "b"}},
		"the one below went to the end":     {toEnd: []int{d}, want: []string{"a", "b", "c", "e", "d"}},
		"all positions changed":             {respread: true, want: []string{"a", "b", "c", "d", "e"}},
		"one left and all positions change": {leave: []int{b}, respread: true, want: []string{"a", "c", "d", "e"}},
	} {
		column := testkit.Call[api.Column](owner, fmt.Sprintf("POST /boards/%d/columns", board.ID), JSON{"name": name}).ID
		ids := owner.NewCards(column, "a", "b", "c", "d", "e")
		undo := undoable(owner, moveRoute(ids[c]), JSON{"column_id": board.Done})
		for _, i := range test.leave {
			other.Move(ids[i], JSON{"column_id": board.Doing})
		}
		for _, i := range test.toEnd {
			other.Move(ids[i], JSON{"column_id": column})
		}
		if test.respread {
			app.SQL.Exec("UPDATE memberships SET position = position * 100 WHERE column_id = $1 AND left_at IS NULL", column)
		}
		undo().OK()
		testkit.Equal(t, name, owner.Titles(column), test.want)
	}
}

func TestUndoNeverOverridesSomeoneElse(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	other := owner.Add(board, app.User("Other"), "editor")
	elsewhere := owner.NewBoard("Elsewhere")

	for name, interfere := range map[string]func(id int64){
		"moved on":         func(id int64) { other.Move(id, JSON{"column_id": board.Done}) },
		"moved on by me":   func(id int64) { owner.Move(id, JSON{"column_id": board.Done}) },
		"on another board": func(id int64) { owner.Move(id, JSON{"column_id": elsewhere.Todo}) },
		"archived":         func(id int64) { other.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK() },
		"moved on, and back": func(id int64) {
			other.Move(id, JSON{"column_id": board.Done})
			other.Move(id, JSON{"column_id": board.Doing})
		},
	} {
		ids := owner.NewCards(board.Todo, "alone", "first", "second")
		undoOne := undoable(owner, moveRoute(ids[0]), JSON{"column_id": board.Doing})
		undoTwo := undoable(owner, batchRoute(board), JSON{"moves": []JSON{
			{"card_id": ids[1], "column_id": board.Doing}, {"card_id": ids[2], "column_id": board.Doing},
		}})
		interfere(ids[0])
		interfere(ids[1])
		undoOne().Refused(http.StatusConflict, "changed_since")
		undoTwo().Refused(http.StatusConflict, "changed_since")
		testkit.Equal(t, name, len(owner.Titles(board.Todo)), 0)
	}

	id := owner.NewCard(board.Todo, "edited").ID
	undo := undoable(owner, moveRoute(id), JSON{"column_id": board.Doing})
	other.Edit(id, JSON{"estimate": 3})
	other.Move(id, JSON{"column_id": board.Doing, "before_id": owner.Cards(board.Doing, "")[0].ID})
	undo().OK()
	undo().Refused(http.StatusConflict, "changed_since")

	ids := owner.NewCards(board.Todo, "a", "b")
	other.Move(id, JSON{"column_id": board.Todo, "after_id": ids[0]})
	undoable(owner, moveRoute(id), JSON{"column_id": board.Todo})().OK()
	undo = undoable(owner, moveRoute(id), JSON{"column_id": board.Todo})
	other.Move(id, JSON{"column_id": board.Todo, "before_id": ids[0]})
	undo().Refused(http.StatusConflict, "changed_since")
	testkit.Equal(t, "reordered by both", owner.Titles(board.Todo), []string{"edited", "a", "b"})
}

func TestUndoOfAMoveToAnotherBoardBringsBackWhatItDropped(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	stays, leaves := owner.Add(board, app.User("Stays"), "editor"), owner.Add(board, app.User("Leaves"), "editor")
	kept, deleted := owner.NewLabel(board, "Kept"), owner.NewLabel(board, "Deleted")
	id := owner.NewCards(board.Todo, "a", "b", "c")[1]
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", board.ID), JSON{
		"card_ids": []int64{id}, "add_label_ids": []int64{kept, deleted}, "add_assignee_ids": []int64{owner.ID, stays.ID, leaves.ID},
	}).OK()
	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan"}).ID
	owner.Do(fmt.Sprintf("PUT /notes/%d/cards/%d", note, id), nil).OK()

	undo := undoable(owner, moveRoute(id), JSON{"column_id": owner.NewBoard("Elsewhere").Todo})
	owner.Do(fmt.Sprintf("DELETE /labels/%d", deleted), nil).OK()
	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, leaves.ID), nil).OK()
	back := testkit.Decode[api.Card](undo().OK())

	testkit.Equal(t, "order", owner.Titles(board.Todo), []string{"a", "b", "c"})
	testkit.Equal(t, "number", back.Number, 2)
	testkit.Equal(t, "labels", back.LabelIDs, []int64{kept})
	testkit.Equal(t, "assignees", back.AssigneeIDs, []int64{owner.ID, stays.ID})
	testkit.Equal(t, "notes", testkit.Column[int64](app.SQL, "SELECT note_id FROM card_notes"), []int64{note})
}

func TestUndoOfDetachingBringsBackTheShares(t *testing.T) {
	_, owner, board := testkit.StartWithBoard(t)
	const unset = -1

	for _, test := range []struct {
		set, want []int16
		meanwhile int16 // the second child's share
	}{
		{set: []int16{60, 30, unset}, want: []int16{60, 30, 10}},
		{set: []int16{60, 33, 7}, want: []int16{60, 33, 7}},
		{set: []int16{unset, 40}, want: []int16{60, 40}},
		{set: []int16{unset, 70, 30}, want: []int16{0, 70, 30}},
		{set: []int16{100}, want: []int16{100}},
		{set: []int16{60, 30, 10}, meanwhile: 50, want: []int16{60, 20, 20}},
	} {
		parent := owner.NewCard(board.Todo, "parent").ID
		var children []int64
		for range test.set {
			children = append(children, owner.Edit(owner.NewCard(board.Todo, "child").ID, JSON{"parent_id": parent}).ID)
		}
		for i, share := range test.set {
			if share != unset {
				owner.Edit(children[i], JSON{"share": share})
			}
		}
		undo := undoable(owner, batchRoute(board), JSON{"moves": []JSON{{"card_id": children[0], "lane": JSON{"kind": "parent"}}}})
		if test.meanwhile > 0 {
			owner.Edit(children[1], JSON{"share": test.meanwhile})
		}
		undo().OK()
		testkit.Equal(t, fmt.Sprint(test.set), api.Map(children, func(id int64) int16 { return *owner.Card(id).Share }), test.want)
		undo().Refused(http.StatusConflict, "changed_since")
	}
}

func TestAnAlteredUndoGrantsNothing(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	stranger := app.User("Stranger")
	private := stranger.NewBoard("Private")
	foreign := stranger.NewCard(private.Todo, "secret").ID
	id := owner.NewCards(board.Todo, "a", "b")[0]
	undo := *testkit.Call[card.MovedCard](owner, moveRoute(id), JSON{"column_id": board.Doing, "undoable": true}).Undo
	altered := func(alter func(*card.Destination)) testkit.Reply {
		body := undo
		body.Revert = new(*undo.Revert)
		alter(&body)
		return owner.Do(moveRoute(id), body)
	}

	altered(func(d *card.Destination) { d.ColumnID = private.Todo }).Refused(http.StatusNotFound, "not_found")
	altered(func(d *card.Destination) { d.Revert.Parent = &card.OldParent{To: &foreign} }).Refused(http.StatusNotFound, "not_found")
	altered(func(d *card.Destination) { d.Revert.Place = nil }).Refused(http.StatusUnprocessableEntity, "invalid")
	owner.Do(batchRoute(board), JSON{"moves": []JSON{{"card_id": foreign, "revert": JSON{}}}}).Refused(http.StatusNotFound, "not_found")
	owner.Add(board, app.User("Viewer"), "viewer").Do(moveRoute(id), undo).Refused(http.StatusForbidden, "forbidden")

	back := testkit.Decode[api.Card](altered(func(d *card.Destination) {
		d.Revert.AddLabelIDs, d.Revert.AddAssigneeIDs = []int64{stranger.NewLabel(private, "Theirs")}, []int64{stranger.ID}
	}).OK())
	testkit.Equal(t, "labels and assignees", len(back.LabelIDs)+len(back.AssigneeIDs), 0)
}
