package card_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/laneway/internal/card"
	"example.com/laneway/internal/testkit"
)

// history reads every page, and returns the events oldest first.
func history(c *testkit.Client, id int64) []string {
	c.T.Helper()
	text := func(value *string) string {
		if value == nil {
			return "nothing"
		}
		return *value
	}
	var lines []string
	for cursor := new(""); cursor != nil; {
		page := testkit.Call[card.HistoryPage](c, fmt.Sprintf("GET /cards/%d/history?limit=2&cursor=%s", id, *cursor), nil)
		for _, e := range page.Events {
			lines = append(lines, fmt.Sprintf("%s: %s from %s to %s", e.ActorName, e.Field, text(e.From), text(e.To)))
		}
		cursor = page.NextCursor
	}
	slices.Reverse(lines)
	return lines
}

func TestHistorySaysWhoChangedWhatFromWhat(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id, label := owner.NewCard(board.Todo, "a").ID, owner.NewLabel(board, "Bug")

	editor.Edit(id, JSON{"version": 1, "title": "b"})
	owner.Edit(id, JSON{"due_date": "2030-03-12"})
	editor.Edit(id, JSON{"due_date": nil})
	editor.Move(id, JSON{"column_id": board.Doing})
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, label), nil).OK()
	owner.Do(fmt.Sprintf("PUT /cards/%d/assignees/%d", id, editor.ID), nil).OK()
	editor.Do(fmt.Sprintf("DELETE /cards/%d/assignees/%d", id, editor.ID), nil).OK()
	app.SQL.Exec("UPDATE cards SET estimate = 1.50")
	owner.Do(fmt.Sprintf("POST /cards/%d/archive", id), nil).OK()
	owner.Do(fmt.Sprintf("POST /cards/%d/restore", id), nil).OK()

	testkit.Equal(t, "history", history(owner, id), []string{
		"Owner: created from nothing to To do",
		"Editor: title from a to b",
		"Owner: due_date from nothing to 2030-03-12",
		"Editor: due_date from 2030-03-12 to nothing",
		"Editor: column from To do to Doing",
		"Owner: label from nothing to Bug",
		"Owner: assignee from nothing to Editor",
		"Editor: assignee from Editor to nothing",
		": estimate from nothing to 1.5",
		"Owner: archived from false to true",
		"Owner: archived from true to false",
	})
}

func TestHistoryShowsNothingOfABoardTheReaderCannotSee(t *testing.T) {
	app, owner, private := testkit.StartWithBoard(t)
	shared := owner.NewBoard("Shared")
	reader := owner.Add(shared, app.User("Reader"), "viewer")
	id := owner.NewCard(private.Todo, "a").ID
	owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, owner.NewLabel(private, "Secret")), nil).OK()
	owner.Edit(id, JSON{"estimate": 3})
	owner.Move(id, JSON{"column_id": shared.Done})

	testkit.Equal(t, "history", history(reader, id), []string{"Owner: estimate from nothing to 3", "Owner: column from nothing to Done"})
	testkit.Equal(t, "events for a member of both", len(history(owner, id)), 5)
}
