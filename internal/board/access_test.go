package board_test

import (
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

// The API refuses a deactivated user's credentials first, so this asks the rules themselves.
func TestADeactivatedMemberHasNoAccess(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	editor := owner.Add(board, app.User("Editor"), "editor")
	id := editor.NewCard(board.Todo, "Findable").ID
	app.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", editor.ID)

	_, err := app.SQL.Pool.Exec(t.Context(), "SELECT move_card($1, $2, $3)", editor.ID, id, board.Doing)
	testkit.Equal(t, fmt.Sprint("refused, with ", err), strings.Contains(fmt.Sprint(err), "There is no such card"), true)
	for _, count := range []string{"SELECT count(*) FROM search_hits($1, 'Findable', '{card}', 0, 0, 10)", "SELECT count(*) FROM card_history WHERE reader_id = $1"} {
		testkit.Equal(t, count, []int{testkit.Value[int](app.SQL, count, owner.ID), testkit.Value[int](app.SQL, count, editor.ID)}, []int{1, 0})
	}
}

func TestNoQueryAsksMembersAboutItsCaller(t *testing.T) {
	asks := regexp.MustCompile(`(?:FROM|JOIN) members\b.*user_id = (?:_actor|@actor|@user_id)\b`)
	files := os.DirFS("../..")
	var asking []string
	for _, pattern := range []string{"db/functions/*/*.sql", "db/views/*.sql", "queries/*.sql"} {
		names, err := fs.Glob(files, pattern)
		testkit.Check(t, err)
		for _, name := range names {
			text, err := fs.ReadFile(files, name)
			testkit.Check(t, err)
			if asks.Match(text) {
				asking = append(asking, name)
			}
		}
	}
	// There, user_id is the member who is asked about.
	testkit.Equal(t, "files that should use board_access", asking, []string{"queries/members.sql"})
}
