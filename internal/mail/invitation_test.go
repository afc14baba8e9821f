package mail_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
)

func invite(inviter *testkit.Client, request JSON) []account.Invitee {
	inviter.T.Helper()
	return testkit.Call[account.InviteeList](inviter, "POST /invitations/batch", request).Invitees
}

func register(o office, email, token string) testkit.Reply {
	return o.Anonymous().Do("POST /auth/register", JSON{"email": email, "name": "Newcomer", "password": testkit.Password, "invitation": token})
}

func preview(o office, token string) testkit.Reply {
	return o.Anonymous().Do("POST /auth/invitation", JSON{"invitation": token})
}

func tokenOf(link string) string { return testkit.Mail{Text: link}.Token() }

func TestInvitingAList(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	admin, bo, gone, guest := o.Admin("Admin"), o.User("Bo"), o.User("Gone"), o.User("Guest")
	o.SQL.Exec("UPDATE users SET deactivated_at = CASE WHEN id = $1 THEN now() END, is_guest = id = $2", gone.ID, guest.ID)
	board, teamBoard := admin.NewBoard("Roadmap"), admin.NewBoard("Designs")
	team := testkit.Value[int64](o.SQL, "SELECT create_team($1, 'Design')", admin.ID)
	o.SQL.Exec("SELECT set_team_grant($1, $2, $3, 'editor')", admin.ID, teamBoard.ID, team)

	for _, bad := range []struct {
		request JSON
		status  int
		code    string
	}{
		{JSON{"addresses": "ok@example.com, oops"}, http.StatusUnprocessableEntity, "invalid"},
		{JSON{"addresses": "ok@example.com", "team_id": team + 1}, http.StatusNotFound, "not_found"},
		{JSON{"addresses": "ok@example.com", "board_id": bo.NewBoard("Private").ID}, http.StatusNotFound, "not_found"},
		{JSON{"addresses": "ok@example.com", "team_id": team, "guest": true}, http.StatusUnprocessableEntity, "invalid"},
		{JSON{"addresses": "ok@example.com", "board_id": board.ID, "role": "owner", "guest": true}, http.StatusUnprocessableEntity, "invalid"},
	} {
		admin.Do("POST /invitations/batch", bad.request).Refused(bad.status, bad.code)
	}

	invitees := invite(admin, JSON{
		"addresses": "Lee, Ann <ann@example.com>; BO@example.com\nadmin@example.com gone@example.com, guest@example.com, cy@example.com",
		"board_id":  board.ID, "role": "commenter", "team_id": team,
	})
	testkit.Equal(t, "outcomes", api.Map(invitees, func(i account.Invitee) string { return i.Outcome + i.URL }),
		[]string{"invited", "added", "member", "deactivated", "guest", "invited"})
	testkit.Equal(t, "an account's role", bo.View(board.ID, "").Board.Role, "commenter")
	expectIn(t, o.smtp.Take(bo.Email).Text, "Admin added you to Roadmap", "as commenter, and in the team Design", fmt.Sprintf("%s/boards/%d\n", o.URL, board.ID))

	// The link makes the account of its own address.
	anns, cys := o.smtp.Take("ann@example.com"), o.smtp.Take("cy@example.com")
	testkit.Equal(t, "subject", anns.Subject, "Admin invited you to Roadmap")
	expectIn(t, anns.HTML, `href="`+o.URL+"/join#invitation="+anns.Token()+`"`)
	o.expectNoMail("to anyone else")
	o.expectUnstored(anns.Token())
	testkit.Equal(t, "the list", api.Map(testkit.Call[account.InvitationList](admin, "GET /invitations", nil).Invitations,
		func(i account.Invitation) string { return *i.Email + " " + *i.TeamName + " " + i.Mail }),
		[]string{"cy@example.com Design sent", "ann@example.com Design sent"})
	register(o, "boss@example.com", anns.Token()).Refused(http.StatusUnprocessableEntity, "invalid")
	register(o, "Ann@example.com", anns.Token()).OK()
	ann := o.SignIn("ann@example.com", testkit.Password)
	testkit.Equal(t, "roles", []string{ann.View(board.ID, "").Board.Role, ann.View(teamBoard.ID, "").Board.Role}, []string{"commenter", "editor"})

	// Renewing ends the last link. One that is copied outlives a mail that was still waiting.
	renew := fmt.Sprintf("POST /invitations/%d/renew", invitees[5].InvitationID)
	o.Admin("Other Admin").Do(renew, JSON{"link": true}).Refused(http.StatusForbidden, "forbidden")
	admin.Do(renew, JSON{}).OK()
	preview(o, cys.Token()).Refused(http.StatusForbidden, "invalid_invitation")
	preview(o, o.smtp.Take("cy@example.com").Token()).OK()
	o.smtp.Refuse(func(testkit.Mail) error { return &smtp.SMTPError{Code: 451} })
	admin.Do(renew, JSON{}).OK()
	o.settle()
	copied := testkit.Call[account.RenewedInvitation](admin, renew, JSON{"link": true})
	withdrawn := invite(admin, JSON{"addresses": "di@example.com"})[0]
	admin.Do(fmt.Sprintf("DELETE /invitations/%d", withdrawn.InvitationID), nil).OK()
	o.settle()
	o.smtp.Refuse(nil)
	o.hurry()
	o.expectNoMail("that was replaced or withdrawn")
	preview(o, tokenOf(copied.URL)).OK()

	// Someone who has made an account meanwhile joins a team with it.
	link := testkit.Call[account.CreatedInvitation](admin, "POST /invitations", JSON{"team_id": team, "maintainer": true})
	eve := o.User("Eve")
	eve.Do("POST /me/invitations", JSON{"invitation": link.Token}).OK()
	testkit.Equal(t, "role through the team", eve.View(teamBoard.ID, "").Board.Role, "editor")

	// New accounts and old ones can be made maintainers. A member stays as they are.
	invite(admin, JSON{"addresses": "gil@example.com bo@example.com " + o.User("Hal").Email, "team_id": team, "maintainer": true})
	gils := o.smtp.Take("gil@example.com")
	expectIn(t, gils.Text, "You will be a maintainer of the team Design.")
	register(o, "gil@example.com", gils.Token()).OK()
	testkit.Equal(t, "maintainers", testkit.Column[string](o.SQL, "SELECT email FROM team_members JOIN users ON id = user_id WHERE maintainer ORDER BY 1"),
		[]string{"admin@example.com", "eve@example.com", "gil@example.com", "hal@example.com"})

	// A guest's account is added only where guests are asked for.
	for _, want := range []string{"guest", "added"} {
		testkit.Equal(t, "a guest", invite(admin, JSON{"addresses": guest.Email, "board_id": board.ID, "guest": want == "added"})[0].Outcome, want)
	}

	// Inviting again replaces the invitation, but cannot flood its address.
	o.SQL.Exec("INSERT INTO mails (kind, address, next_attempt_at) SELECT 'invitation', 'fay@example.com', NULL FROM generate_series(1, 8)")
	invite(admin, JSON{"addresses": "fay@example.com"})
	invite(admin, JSON{"addresses": "fay@example.com"})
	o.SQL.Exec("INSERT INTO mails (kind, address, next_attempt_at) SELECT 'invitation', 'fay@example.com', NULL FROM generate_series(1, 2)")
	admin.Do("POST /invitations/batch", JSON{"addresses": "FAY@example.com"}).Refused(http.StatusConflict, "too_many")
	testkit.Equal(t, "open", testkit.Column[string](o.SQL, "SELECT email FROM invitations ORDER BY id"), []string{"cy@example.com", "fay@example.com"})
}

func TestOwnersInviteGuests(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	admin, owner := o.Admin("Admin"), o.User("Owner")
	board := owner.NewBoard("Visit https://phish.example <b>now</b>")
	editor, partner := owner.Add(board, o.User("Editor"), "editor"), owner.Add(board, o.User("Partner"), "owner")
	request := JSON{"addresses": "guest@example.org", "board_id": board.ID, "role": "commenter", "guest": true}
	refused := func(inviter *testkit.Client, request JSON) {
		t.Helper()
		inviter.Do("POST /invitations/batch", request).Refused(http.StatusForbidden, "forbidden")
	}

	refused(owner, request)
	admin.Do("PATCH /settings", JSON{"owners_invite_guests": true}).OK()
	refused(editor, request)
	refused(owner, JSON{"addresses": "guest@example.org", "board_id": board.ID})
	refused(owner, JSON{"addresses": "guest@example.org", "guest": true})

	invite(owner, request)
	got := o.smtp.Take("guest@example.org")
	expectNotIn(t, got.Text, "https://phish.example")
	expectNotIn(t, got.HTML, "<b>", `"https://phish.example`)
	testkit.Equal(t, "a guest", testkit.Decode[account.User](register(o, "guest@example.org", got.Token())).IsGuest, true)

	request["link"] = true
	for name, end := range map[string]func(inviter *testkit.Client){
		"withdrawn": func(*testkit.Client) {
			open := testkit.Call[account.InvitationList](partner, fmt.Sprintf("GET /boards/%d/invitations", board.ID), nil).Invitations
			editor.Do(fmt.Sprintf("DELETE /invitations/%d", open[0].ID), nil).Refused(http.StatusForbidden, "forbidden")
			partner.Do(fmt.Sprintf("DELETE /invitations/%d", open[0].ID), nil).OK()
		},
		"demoted": func(inviter *testkit.Client) { owner.Add(board, inviter, "editor") },
		"deactivated": func(inviter *testkit.Client) {
			admin.Do(fmt.Sprint("PATCH /accounts/", inviter.ID), JSON{"active": false}).OK()
		},
		"password":  func(inviter *testkit.Client) { o.SQL.Exec("SELECT set_password($1, 'new')", inviter.ID) },
		"forbidden": func(*testkit.Client) { admin.Do("PATCH /settings", JSON{"owners_invite_guests": false}).OK() },
	} {
		admin.Do("PATCH /settings", JSON{"owners_invite_guests": true}).OK()
		inviter := owner.Add(board, o.User(strings.ToUpper(name)), "owner")
		request["addresses"] = name + "@example.org"
		token := tokenOf(invite(inviter, request)[0].URL)
		preview(o, token).OK()
		end(inviter)
		preview(o, token).Refused(http.StatusForbidden, "invalid_invitation")
	}
}
