package card_test

import (
	"testing"

	. "example.com/laneway/internal/testkit"
)

func TestMain(m *testing.M) { Main(m) }

// start gives a test an instance, and an owner with a new board. The invariants are checked when it ends.
func start(t *testing.T) (*Instance, *Client, Board) {
	t.Helper()
	t.Parallel()
	app := Start(t)
	t.Cleanup(app.SQL.CheckInvariants)
	owner := app.User("Owner")
	return app, owner, owner.NewBoard("Board")
}
