package inbox_test

import (
	"fmt"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestAMoveThatIsUndoneAtOnceIsNoNews(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	ann := owner.Add(board, app.User("Ann"), "editor")
	var id int64
	move := func(columnID int64) (undo func()) {
		route := fmt.Sprintf("POST /cards/%d/move", id)
		moved := testkit.Call[struct {
			Undo JSON `json:"undo"`
		}](owner, route, JSON{"column_id": columnID, "undoable": true})
		return func() { owner.Do(route, moved.Undo).OK() }
	}
	// Watchers are told only when a case says so.
	const hold = "UPDATE record_cursors SET resume_at = 'infinity'"
	tell := func() {
		app.SQL.NotifyWatchers()
		app.SQL.Exec(hold)
	}
	for _, c := range []struct {
		name string
		act  func()
		want []string
	}{
		{"before anyone is told", func() { move(board.Done)() }, nil},
		{"after they are told", func() { undo := move(board.Done); tell(); undo() }, nil},
		{"twice", func() { first := move(board.Doing); move(board.Done)(); first() }, nil},
		{"after it was read", func() { undo := move(board.Done); hears(t, app, ann, "Owner moved a Done"); undo() }, []string{"Owner moved a To do"}},
		{"after it was mailed", func() {
			undo := move(board.Done)
			tell()
			app.SQL.Exec("UPDATE inbox_items SET mailed_at = now()")
			undo()
		}, []string{"Owner moved a To do"}},
		{"after a move that stands", func() { move(board.Doing); move(board.Done)() }, []string{"Owner moved a Doing"}},
		{"told with a move that stands", func() { move(board.Doing); undo := move(board.Done); tell(); undo() }, []string{"Owner moved a Doing"}},
		{"told after a move that stands", func() { move(board.Doing); tell(); undo := move(board.Done); tell(); undo() }, []string{"Owner moved a Doing"}},
		{"and made again", func() { move(board.Done)(); move(board.Done) }, []string{"Owner moved a Done"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			app.SQL.Exec(hold)
			id = ann.NewCard(board.Todo, "a").ID
			c.act()
			hears(t, app, ann, c.want...)
		})
	}
}
