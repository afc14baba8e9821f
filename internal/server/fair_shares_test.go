package server_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/testkit"
)

func TestAViewersLargeTextIsNeitherParsedNorMerged(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	viewer := owner.Add(board, app.User("Viewer"), "viewer")
	large := strings.Repeat("- [ ] item\n", 5000)
	note := testkit.Call[struct{ ID int64 }](owner, fmt.Sprintf("POST /boards/%d/notes", board.ID), JSON{"title": "a", "body": "first\n\n" + large})
	save := fmt.Sprintf("PUT /notes/%d", note.ID)
	owner.Do(save, JSON{"version": 1, "body": "changed\n\n" + large}).OK()

	// Parsing would refuse this with 422.
	viewer.Do(save, JSON{"version": 2, "body": strings.Repeat("> ", 20_000)}).Refused(http.StatusForbidden, "forbidden")

	// A merge would wait for this lock, to read its base.
	holder, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer holder.Rollback(t.Context()) //nolint:errcheck // for a test that fails before it does so
	_, err = holder.Exec(t.Context(), "LOCK revisions")
	testkit.Check(t, err)
	viewer.Do(save, JSON{"version": 1, "body": "short"}).Refused(http.StatusForbidden, "forbidden")
	testkit.Check(t, holder.Rollback(t.Context()))

	merged := testkit.Call[struct{ Body string }](owner, save, JSON{"version": 1, "body": "first\n\n" + large + "\nlast\n"})
	testkit.Equal(t, "an editor's large merge", merged.Body, "changed\n\n"+large+"\nlast\n")
}

func TestARenameThatWaitsForOneBoardHoldsUpNoOther(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	member, locked := owner.Add(board, app.User("Member"), "editor"), owner.NewBoard("Locked")
	owner.Add(locked, member, "editor")
	holder, err := app.SQL.Pool.Acquire(t.Context())
	testkit.Check(t, err)
	defer holder.Release()
	_, err = holder.Exec(t.Context(), "SELECT lock_boards(ARRAY[$1::bigint])", locked.ID)
	testkit.Check(t, err)

	renamed := make(chan testkit.Reply, 1)
	go func() { renamed <- member.Do("PATCH /me", JSON{"name": "Renamed"}) }()
	testkit.Eventually(t, "the rename waits for the lock", func() bool {
		return testkit.Value[bool](app.SQL, `SELECT EXISTS (
			SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory')`)
	})
	owner.NewCard(board.Todo, "passes")
	testkit.Equal(t, "renames done", len(renamed), 0)

	_, err = holder.Exec(t.Context(), "SELECT pg_advisory_unlock_all()")
	testkit.Check(t, err)
	(<-renamed).OK()
}
