package card_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

func takenCards(owner *testkit.Client, board testkit.Board, query string) card.TakenCardPage {
	owner.T.Helper()
	return testkit.Call[card.TakenCardPage](owner, fmt.Sprintf("GET /boards/%d/taken-cards?%s", board.ID, query), nil)
}

func takenTitles(page card.TakenCardPage) []string {
	return api.Map(page.Cards, func(c card.TakenCard) string { return c.Title })
}

func restoreTaken(owner *testkit.Client, board testkit.Board, id int64) testkit.Reply {
	return owner.Do(fmt.Sprintf("POST /boards/%d/taken-cards/%d/restore", board.ID, id), nil)
}

func deleteForGood(as *testkit.Client, id int64) {
	as.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	as.Do(fmt.Sprintf("DELETE /cards/%d", id), nil).OK()
}

func TestAnOwnerRestoresATakenCardAsItWas(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	own := editor.NewBoard("Own")
	ids := owner.NewCards(board.Doing, "Epic", "Taken", "Child")
	epic, id, child := ids[0], ids[1], ids[2]
	owner.Edit(child, JSON{"parent_id": id})
	owner.Edit(id, JSON{
		"description": "- [x] one", "version": 1, "due_date": "2030-01-02", "estimate": 2.5, "blocked": true, "blocked_reason": "Waits", "parent_id": epic,
	})
	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "Plan"}).ID
	owner.Do(fmt.Sprintf("PUT /notes/%d/cards/%d", note, id), nil).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, owner.NewLabel(board, "Bug")), nil).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, editor.ID), nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": "Ask @editor"}).OK()
	const comments = "SELECT (author_id, body, created_at)::text FROM comments WHERE card_id = $1"
	want, wantComments := owner.Card(id), testkit.Column[string](app.SQL, comments, id)

	editor.Move(id, JSON{"column_id": own.Todo})
	editor.Edit(id, JSON{"title": "Secret", "description": "Secret", "version": want.Version, "estimate": 9})
	editor.Do(fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": "Secret"}).OK()
	deleteForGood(editor, id)
	listed := takenCards(owner, board, "").Cards[0]
	testkit.Equal(t, "listed", listed, card.TakenCard{CardID: id, Number: 2, Title: "Taken", TakenAt: listed.TakenAt, TakenByName: "Editor"})

	socket, _ := editor.Watch(board.ID)
	got := testkit.Decode[api.CardDetail](restoreTaken(owner, board, id))
	socket.Expect("changed")
	want.ID, want.Rev, want.Version, want.UpdatedAt = got.ID, got.Rev, 1, got.UpdatedAt
	want.Number, want.Key = 4, board.Key+"-4"
	testkit.Equal(t, "the copy", got, want)
	testkit.Equal(t, "its comments", testkit.Column[string](app.SQL, comments, got.ID), wantComments)
	testkit.Equal(t, "its notes", testkit.Column[int64](app.SQL, "SELECT note_id FROM card_notes WHERE card_id = $1", got.ID), []int64{note})
	testkit.Equal(t, "its place", owner.Titles(board.Doing), []string{"Epic", "Taken", "Child"})
	app.SQL.NotifyWatchers()
	testkit.Equal(t, "its assignee hears that it is back, and of nothing old",
		testkit.Column[string](app.SQL, "SELECT kind FROM inbox_items WHERE card_id = $1", got.ID), []string{"restored"})
	restoreTaken(owner, board, id).Refused(http.StatusNotFound, "not_found")
}

func TestOnlyCardsThatOthersTookAndThatStayAwayAreOffered(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	other := owner.NewBoard("Other")
	owner.Add(other, editor, "owner")
	ids := owner.NewCards(board.Doing, "By the owner", "Came back", "Café one", "Two", "Three")
	owner.Move(ids[0], JSON{"column_id": other.Todo})
	for _, id := range ids[1:] {
		editor.Move(id, JSON{"column_id": other.Todo})
	}
	editor.Move(ids[1], JSON{"column_id": board.Done})

	first := takenCards(owner, board, "limit=2")
	testkit.Equal(t, "pages", append(takenTitles(first), takenTitles(takenCards(owner, board, "cursor="+*first.NextCursor))...), []string{"Three", "Two", "Café one"})
	testkit.Equal(t, "by word", takenTitles(takenCards(owner, board, "q=CAFE")), []string{"Café one"})
	testkit.Equal(t, "by number", takenTitles(takenCards(owner, board, "q=%234")), []string{"Two"})
	testkit.Equal(t, "on the other board", takenCards(owner, other, "").Cards, nil)

	socket, _ := owner.Watch(board.ID)
	owner.Do(fmt.Sprintf("DELETE /boards/%d/taken-cards/%d", board.ID, ids[2]), nil).OK()
	socket.Expect("changed")
	owner.Do(fmt.Sprintf("POST /columns/%d/archive", board.Doing), nil).OK()
	owner.Do(fmt.Sprintf("PATCH /columns/%d", board.Todo), JSON{"wip_limit": 1, "wip_mode": "hard"}).OK()
	restoreTaken(owner, board, ids[3]).OK()
	restoreTaken(owner, board, ids[4]).Refused(http.StatusConflict, "wip_limit")
	testkit.Equal(t, "still offered", takenTitles(takenCards(owner, board, "")), []string{"Three"})

	editor.Move(ids[3], JSON{"column_id": board.Done})
	testkit.Equal(t, "the copy, and the card itself", []any{owner.Titles(board.Todo), owner.Titles(board.Done)}, []any{[]string{"Two"}, []string{"Came back", "Two"}})
}

func TestATakenFamilyIsRestoredInEitherOrder(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	own := editor.NewBoard("Own")
	for _, order := range [][]int{{0, 1}, {1, 0}} {
		ids, copies := owner.NewCards(board.Todo, "Parent", "Child"), make([]int64, 2)
		owner.Edit(ids[1], JSON{"parent_id": ids[0]})
		for _, id := range ids {
			editor.Move(id, JSON{"column_id": own.Todo})
		}
		for _, i := range order {
			copies[i] = testkit.Decode[api.CardDetail](restoreTaken(owner, board, ids[i])).ID
		}
		testkit.Equal(t, fmt.Sprint("the parent, in order ", order), owner.Card(copies[1]).ParentID, &copies[0])
	}
}

func TestAMoveKeepsLabelsOfTheSameNameAndLosesWhatThePreviewNames(t *testing.T) {
	app, owner, from := testkit.StartWithBoard(t)
	to := owner.NewBoard("To")
	id := owner.NewCard(from.Todo, "Card").ID
	kept := []int64{owner.NewLabel(to, "bug"), owner.NewLabel(to, "ÉTÉ")}
	owner.NewLabel(to, "Ete 2")
	owner.Do(fmt.Sprintf("POST /boards/%d/batch/tag", from.ID), JSON{
		"card_ids":         []int64{id},
		"add_label_ids":    []int64{owner.NewLabel(from, "Bug"), owner.NewLabel(from, "été"), owner.NewLabel(from, "Été 2")},
		"add_assignee_ids": []int64{owner.ID, owner.Add(from, app.User("Stays behind"), "viewer").ID},
	}).OK()
	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", from.ID), JSON{"title": "Plan"}).ID
	owner.Do(fmt.Sprintf("PUT /notes/%d/cards/%d", note, id), nil).OK()
	preview := func(boardID int64) testkit.Reply {
		return owner.Do(fmt.Sprintf("GET /cards/%d/move-preview?board_id=%d", id, boardID), nil)
	}

	testkit.Equal(t, "losses", fmt.Sprint(testkit.Decode[card.MovePreview](preview(to.ID)).Losses), "[{assignee Stays behind} {label Été 2} {note Plan}]")
	testkit.Equal(t, "on its own board", testkit.Decode[card.MovePreview](preview(from.ID)).Losses, nil)
	preview(app.User("Stranger").NewBoard("Hidden").ID).Refused(http.StatusNotFound, "not_found")
	moved := owner.Move(id, JSON{"column_id": to.Todo})
	testkit.Equal(t, "kept", [][]int64{moved.LabelIDs, moved.AssigneeIDs}, [][]int64{kept, {owner.ID}})
}

func TestAMembershipNeedsItsCard(t *testing.T) {
	app, _, board := testkit.StartWithBoard(t)
	_, err := app.SQL.Pool.Exec(t.Context(), "INSERT INTO memberships (board_id, column_id, card_id, position) VALUES ($1, $2, 99, 0)", board.ID, board.Todo)
	testkit.Equal(t, "refusal", fmt.Sprint(err), "ERROR: a membership must be of a card, or be over and of one that has left the board (SQLSTATE 23503)")
}
