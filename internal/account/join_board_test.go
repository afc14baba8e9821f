package account_test

import (
	"maps"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func invite(admin *testkit.Client, to JSON) JSON {
	admin.T.Helper()
	return JSON{"invitation": testkit.Call[account.CreatedInvitation](admin, "POST /invitations", to).Token}
}

func TestAnInvitationPutsOneSignedInUserOnItsBoard(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, users := app.Admin("Admin"), []*testkit.Client{app.User("First"), app.User("Second")}
	board := admin.NewBoard("Team")
	link := invite(admin, JSON{"board_id": board.ID, "role": "viewer"})
	script, _ := withToken(users[0], JSON{"scope": "write"})

	script.Do("POST /me/invitations", link).Refused(http.StatusForbidden, "forbidden")
	users[0].Do("POST /me/invitations", invite(admin, JSON{})).Refused(http.StatusUnprocessableEntity, "invalid")
	testkit.Equal(t, "for a member", testkit.Call[account.AcceptedInvitation](admin, "POST /me/invitations", link).BoardID, board.ID)
	statuses := testkit.Concurrently(2, func(i int) int { return users[i].Do("POST /me/invitations", link).Status })

	testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusForbidden: 1})
	testkit.Equal(t, "roles", testkit.Column[string](app.SQL, "SELECT role FROM members ORDER BY user_id"), []string{"owner", "viewer"})
}

func TestAnInvitationHoldsWhileAnAccountIsConnected(t *testing.T) {
	c := startCompany(t)
	admin, user := c.Admin("Admin"), c.User("User")
	board := admin.NewBoard("Team")
	start, person := invite(admin, JSON{"board_id": board.ID}), verified("7", user.Email)

	c.signOn(start, person).Refused(http.StatusConflict, "email_taken")
	maps.Copy(start, connecting(user))
	testkit.Equal(t, "user", userOf(c.signOn(start, person)).ID, user.ID)
	testkit.Equal(t, "role", user.View(board.ID, "").Board.Role, "editor")
}
