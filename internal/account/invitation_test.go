package account_test

import (
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func register(app *testkit.Instance, name, invitation string) testkit.Reply {
	return app.Anonymous().Do("POST /auth/register", JSON{
		"email": name + "@example.com", "name": name, "password": testkit.Password, "invitation": invitation,
	})
}

func setupToken(t *testing.T, app *testkit.Instance) string {
	t.Helper()
	link, err := app.SetupURL(t.Context())
	testkit.Check(t, err)
	return strings.TrimPrefix(link, app.URL+"/join#invitation=")
}

func TestSetupLinksMakeExactlyOneAdmin(t *testing.T) {
	t.Parallel()
	first := testkit.Start(t)
	apps := []*testkit.Instance{first, first.Sibling()}
	tokens := []string{setupToken(t, apps[0]), setupToken(t, apps[1])}
	needsSetup := func() bool { return testkit.Call[account.Instance](first.Anonymous(), "GET /instance", nil).NeedsSetup }
	testkit.Equal(t, "needs set-up", needsSetup(), true)
	testkit.Equal(t, "preview", testkit.Call[account.InvitationPreview](first.Anonymous(), "POST /auth/invitation", JSON{"invitation": tokens[0]}).Admin, true)

	statuses := testkit.Concurrently(4, func(i int) int { return register(apps[i%2], "user"+strconv.Itoa(i), tokens[i/2]).Status })

	testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusCreated: 1, http.StatusForbidden: 3})
	testkit.Equal(t, "users", testkit.Column[bool](first.SQL, "SELECT is_admin FROM users"), []bool{true})
	testkit.Equal(t, "needs set-up", needsSetup(), false)
	testkit.Equal(t, "another link", setupToken(t, first), "")
}

func TestRegistrationIsClosedByDefault(t *testing.T) {
	t.Parallel()
	closed := testkit.Start(t)
	register(closed, "stranger", "").Refused(http.StatusForbidden, "invalid_invitation")
	register(closed, "stranger", "guess").Refused(http.StatusForbidden, "invalid_invitation")

	open := closed.Sibling(func(c *server.Config) { c.OpenRegistration = true })
	testkit.Equal(t, "the first to register is an admin", testkit.Decode[account.User](register(open, "stranger", "")).IsAdmin, false)
	register(open, "STRANGER", "").Refused(http.StatusConflict, "email_taken")
	register(open, "no address", "").Refused(http.StatusUnprocessableEntity, "invalid")
}

func TestInvitationMakesOneAccountAndJoinsItsBoard(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := app.Admin("Admin")
	board := admin.NewBoard("Team")
	invitation := testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{"board_id": board.ID, "role": "viewer"})
	testkit.Equal(t, "link", invitation.URL, app.URL+"/join#invitation="+invitation.Token)
	testkit.Equal(t, "open", testkit.Call[account.InvitationList](admin, "GET /invitations", nil).Invitations, []account.Invitation{invitation.Invitation})
	testkit.Equal(t, "board's name for another admin", testkit.Call[account.InvitationList](app.Admin("Other Admin"), "GET /invitations", nil).Invitations[0].BoardName, nil)

	register(app, "admin", invitation.Token).Refused(http.StatusConflict, "email_taken")
	testkit.Equal(t, "is an admin", testkit.Decode[account.User](register(app, "guest", invitation.Token)).IsAdmin, false)
	register(app, "second", invitation.Token).Refused(http.StatusForbidden, "invalid_invitation")
	testkit.Equal(t, "role", app.SignIn("guest@example.com", testkit.Password).View(board.ID, "").Board.Role, "viewer")
}

func TestInvitationEnds(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := app.Admin("Admin")
	admin.Do("POST /invitations", JSON{"board_id": app.User("Stranger").NewBoard("Private").ID}).Refused(http.StatusNotFound, "not_found")

	for _, end := range []func(id int64){
		func(id int64) { admin.Do(fmt.Sprintf("DELETE /invitations/%d", id), nil).OK() },
		func(id int64) { app.SQL.Exec("UPDATE invitations SET expires_at = now() WHERE id = $1", id) },
	} {
		invitation := testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{})
		end(invitation.ID)
		register(app, "guest", invitation.Token).Refused(http.StatusForbidden, "invalid_invitation")
	}
}

func TestUserSearchRevealsNoAddresses(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	caller := app.User("Caller")
	app.SQL.Exec("SELECT create_user(email, 'Équipe Lead', '', false) FROM unnest(ARRAY['hidden@example.org', 'two@example.org']) email")
	find := func(query string) string { return string(caller.Do("GET /users?q="+query, nil).OK().Body) }

	testkit.Equal(t, "by name", find("EQUIPE"), `{"users":[{"id":2,"name":"Équipe Lead","handle":"equipe-lead","is_guest":false},{"id":3,"name":"Équipe Lead","handle":"equipe-lead2","is_guest":false}]}`+"\n")
	testkit.Equal(t, "by a whole address", strings.Count(find("Hidden@example.org"), "handle"), 1)
	testkit.Equal(t, "by part of one", find("hidden@"), `{"users":[]}`+"\n")
}
