package realtime_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func withDigests(c *testkit.Client, token string) *testkit.Socket {
	socket := c.Dial()
	socket.Send(JSON{"type": "auth", "token": token, "digests": true})
	socket.Expect("ready")
	return socket
}

// digestsUntil joins the digests up to the first that is enough, since a change can fall into any of them.
func digestsUntil(socket *testkit.Socket, enough func(testkit.Frame) bool) (all testkit.Frame) {
	for {
		frame := socket.Expect("digest")
		all.BoardIDs = slices.Compact(slices.Sorted(slices.Values(append(all.BoardIDs, frame.BoardIDs...))))
		all.CardIDs = append(all.CardIDs, frame.CardIDs...)
		all.AuditLog = all.AuditLog || frame.AuditLog
		if enough(frame) {
			return all
		}
	}
}

func TestADigestNamesOnlyWhatItsReaderMaySee(t *testing.T) {
	app, owner, shared := testkit.StartWithBoard(t)
	private, left, outOfScope := owner.NewBoard("Private"), owner.NewBoard("Left"), owner.NewBoard("Out of scope")
	viewer := app.User("Viewer")
	for _, board := range []testkit.Board{shared, left, outOfScope} {
		owner.Add(board, viewer, "viewer")
	}
	limited := testkit.Call[account.CreatedToken](viewer, "POST /tokens", JSON{"name": "Script", "scope": "read", "board_ids": []int64{shared.ID}})
	// An instance that starts now hears nothing of the above.
	elsewhere := app.Sibling().User("Other")
	socket, script := withDigests(elsewhere, viewer.Token), withDigests(elsewhere, limited.Secret)

	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", left.ID, viewer.ID), nil).OK()
	owner.NewCard(left.Todo, "unheard")
	owner.NewCard(private.Todo, "unheard")
	first, last := owner.NewCard(outOfScope.Todo, "first").ID, owner.NewCard(shared.Todo, "last").ID

	hasLast := func(f testkit.Frame) bool { return slices.Contains(f.CardIDs, last) }
	testkit.Equal(t, "for a session", digestsUntil(socket, hasLast), testkit.Frame{BoardIDs: []int64{shared.ID, outOfScope.ID}, CardIDs: []int64{first, last}})
	testkit.Equal(t, "for a limited token", digestsUntil(script, hasLast), testkit.Frame{BoardIDs: []int64{shared.ID}, CardIDs: []int64{last}})

	app.SQL.Exec("UPDATE boards SET name = 'Renamed' WHERE id = $1", shared.ID)
	testkit.Equal(t, "when any card may have changed", socket.Expect("digest"), testkit.Frame{Type: "digest", BoardIDs: []int64{shared.ID}})
}

func TestADigestTellsOfAutomationAndTheAuditLog(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	admin := app.Admin("Admin")
	elsewhere := app.Sibling().User("Other")
	owners, admins := withDigests(elsewhere, owner.Token), withDigests(elsewhere, admin.Token)

	app.User("Newcomer")
	owner.Do(fmt.Sprintf("POST /boards/%d/rules", board.ID), JSON{
		"name": "Greet", "when": JSON{"type": "card.moved", "column_id": board.Done}, "actions": []JSON{{"type": "comment", "body": "Done"}},
	}).OK()

	testkit.Equal(t, "for an owner", owners.Expect("digest"), testkit.Frame{Type: "digest", BoardIDs: []int64{board.ID}, CardIDs: []int64{}})
	testkit.Equal(t, "for an admin", admins.Expect("digest"), testkit.Frame{Type: "digest", BoardIDs: []int64{}, CardIDs: []int64{}, AuditLog: true})
}
