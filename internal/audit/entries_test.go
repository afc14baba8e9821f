package audit_test

import (
	"bytes"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestChangesToAccountsAreLoggedWithoutSecrets(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob := app.Admin("Ann"), app.User("Bob")
	log := follow(admin)

	do(admin, JSON{"is_admin": true, "email": "robert@example.com"}, "PATCH /accounts/%d", bob.ID)
	do(admin, JSON{"is_admin": false, "is_guest": true}, "PATCH /accounts/%d", bob.ID)
	do(admin, JSON{"is_guest": true}, "PATCH /accounts/%d", bob.ID)
	admin.Do(fmt.Sprintf("PATCH /accounts/%d", admin.ID), JSON{"is_admin": false}).Refused(http.StatusConflict, "last_admin")
	entries := log.expect(
		"Ann changed the address of Bob from bob@example.com to robert@example.com and made Bob an admin.",
		"Ann removed the admin rights of Bob and made Bob a guest.")
	testkit.Equal(t, "previous", entries[0].Previous, map[string]any{"email": "bob@example.com", "is_admin": false})
	testkit.Equal(t, "the rest", fmt.Sprint(entries[0].Type, " ", entries[0].Source, " ", *entries[0].ActorID, *entries[0].UserID),
		fmt.Sprint("account.changed server ", admin.ID, bob.ID))

	codes := bob.TurnOnCodes()
	for _, code := range []string{codes.FreshCode(), codes.Recovery[0]} {
		asked := app.Anonymous().Do("POST /auth/login", JSON{"email": "robert@example.com", "password": testkit.Password})
		do(app.Anonymous(), JSON{"ticket": asked.Refused(http.StatusForbidden, "code_required").Ticket, "code": code}, "POST /auth/code")
	}
	do(bob, JSON{"password": testkit.Password}, "POST /me/second-factor/recovery-codes")
	bob.TurnOnCodes()
	create(bob, JSON{"name": "Script", "scope": "write"}, "POST /tokens")
	do(bob, JSON{"current_password": testkit.Password, "new_password": "a second password"}, "PUT /me/password")
	do(admin, nil, "DELETE /accounts/%d/second-factor", bob.ID)
	log.expect(
		"Bob turned on their one-time codes.",
		"Bob used one of their recovery codes, leaving 9.",
		"Bob replaced their recovery codes.",
		"Bob set up their one-time codes afresh.",
		"Bob made the API token “Script”, which can read and change all their boards.",
		"Bob changed their password.",
		"Bob revoked their API token “Script”.",
		"Ann reset the one-time codes of Bob.")

	create(admin, nil, "POST /accounts/%d/reset-link", bob.ID)
	link := create(admin, nil, "POST /accounts/%d/reset-link", bob.ID)
	do(app.Anonymous(), JSON{"reset": link.Token, "password": "a third password"}, "POST /auth/reset")
	do(admin, JSON{"active": false}, "PATCH /accounts/%d", bob.ID)
	do(admin, JSON{"owners_invite_guests": true}, "PATCH /settings")
	log.expect(
		"Ann made a reset link for the account of Bob.",
		"Ann ended a reset link for the account of Bob.",
		"Ann made a reset link for the account of Bob.",
		"Bob used a reset link for their account.",
		"Bob changed their password.",
		"Ann deactivated the account of Bob.",
		"Ann let board owners invite guests.")

	// A hash is text that starts with $argon2, and every other secret is a bytea.
	testkit.Equal(t, "entries with a secret", testkit.Value[int](app.SQL, `
		SELECT count(*) FROM audit_log l WHERE to_jsonb(l)::text ~ 'argon2|\\x|secrets'`), 0)
}

func TestANewEncryptionKeyIsNoChangeToAnAccount(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := app.Admin("Ann")
	admin.TurnOnCodes()
	sealed := func() []byte { return testkit.Value[[]byte](app.SQL, "SELECT sealed_key FROM second_factors") }
	log, before := follow(admin), sealed()

	app.Sibling(func(c *server.Config) { c.EncryptionKey = strings.Repeat("k", 32) })
	testkit.Equal(t, "the key is sealed as before", bytes.Equal(sealed(), before), false)
	log.expect()
}

func TestChangesToAccessAreLogged(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob, cat := app.Admin("Ann"), app.User("Bob"), app.User("Cat")
	log := follow(admin)

	board := bob.NewBoard("Launch")
	bob.Add(board, cat, "viewer")
	bob.Add(board, cat, "editor")
	bob.Move(bob.NewCard(board.Todo, "No concern of the log").ID, JSON{"column_id": board.Done})
	log.expect(
		"Bob created the board “Launch”.",
		"Bob joined “Launch” as owner.",
		"Bob added Cat to “Launch” as viewer.",
		"Bob changed the role of Cat on “Launch” from viewer to editor.")

	team := create(bob, JSON{"name": "Design"}, "POST /teams").ID
	do(bob, JSON{"role": "viewer"}, "PUT /boards/%d/teams/%d", board.ID, team)
	do(bob, nil, "PUT /teams/%d/members/%d", team, cat.ID)
	do(cat, nil, "DELETE /boards/%d/members/%d", board.ID, cat.ID)
	do(bob, JSON{"role": "commenter"}, "PUT /boards/%d/teams/%d", board.ID, team)
	do(bob, JSON{"maintainer": true}, "PUT /teams/%d/members/%d", team, cat.ID)
	do(admin, nil, "DELETE /teams/%d/members/%d", team, cat.ID)
	log.expect(
		"Bob created the team “Design”.",
		"Bob joined the team “Design” as a maintainer.",
		"Bob added the team “Design” to “Launch” as viewer.",
		"Bob added Cat to the team “Design”.",
		"Cat gave up their role as editor on “Launch”.",
		"Bob changed the role of the team “Design” on “Launch” from viewer to commenter.",
		"Bob made Cat a maintainer of the team “Design”.",
		"Ann took Cat off the team “Design”.")

	do(bob, JSON{"description": "No concern of the log"}, "PATCH /boards/%d", board.ID)
	do(bob, JSON{"join_role": "viewer"}, "PATCH /boards/%d", board.ID)
	do(cat, nil, "POST /open-boards/%d/join", board.ID)
	do(bob, JSON{"join_role": nil, "name": "Landing"}, "PATCH /boards/%d", board.ID)
	create(cat, JSON{"name": "Chart", "scope": "read", "board_ids": []int64{board.ID}}, "POST /tokens")
	do(bob, nil, "POST /boards/%d/public-link", board.ID)
	do(admin, JSON{"public_links": false}, "PATCH /settings")
	log.expect(
		"Bob opened “Launch” to colleagues, who can join as viewer.",
		"Cat joined “Launch” as viewer.",
		"Bob renamed the board “Launch” to “Landing”.",
		"Bob made “Landing” private.",
		"Cat made the API token “Chart”, which can read “Landing”.",
		"Bob made a public link to “Landing”.",
		"Ann forbade public links.",
		"Ann revoked the public link to “Landing”.")

	before := list(admin, "limit=200").Entries
	do(bob, nil, "DELETE /teams/%d", team)
	do(bob, nil, "POST /boards/%d/archive", board.ID)
	do(bob, nil, "DELETE /boards/%d", board.ID)
	testkit.Eventually(t, "the board is purged", func() bool { return testkit.Value[int](app.SQL, "SELECT count(*) FROM boards") == 0 })
	do(bob, JSON{"name": "Robert"}, "PATCH /me")
	app.SQL.Exec("DELETE FROM users WHERE id = $1", cat.ID)
	log.expect(
		"Bob deleted the team “Design”, and so its access to boards.",
		"Bob deleted the board “Landing”.",
		"Robert changed their name from Bob to Robert.",
		"Someone deleted the account of Cat, which had the address cat@example.com.")
	testkit.Equal(t, "the earlier entries", list(admin, "limit=200").Entries[4:], before)
}

func TestInvitationsAreToldApartByHowTheyEnd(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob := app.Admin("Ann"), app.User("Bob")
	board := admin.NewBoard("Launch")
	log := follow(admin)

	link := create(admin, JSON{"board_id": board.ID, "role": "commenter", "guest": true}, "POST /invitations")
	do(app.Anonymous(), JSON{"invitation": link.Token, "name": "Cat", "email": "cat@example.com", "password": testkit.Password}, "POST /auth/register")
	log.expect(
		"Ann made a guest's invitation to “Launch” as commenter, for whoever has its link.",
		"Cat made an account, with the address cat@example.com.",
		"Cat accepted a guest's invitation to “Launch” as commenter.",
		"Cat became a guest.",
		"Cat joined “Launch” as commenter.")

	do(bob, JSON{"invitation": create(admin, JSON{"board_id": board.ID}, "POST /invitations").Token}, "POST /me/invitations")
	do(admin, JSON{"addresses": "dan@example.com"}, "POST /invitations/batch")
	id := testkit.Value[int64](app.SQL, "SELECT id FROM invitations WHERE email IS NOT NULL")
	do(admin, JSON{}, "POST /invitations/%d/renew", id)
	do(admin, nil, "DELETE /invitations/%d", id)
	log.expect(
		"Ann made an invitation to “Launch” as editor, for whoever has its link.",
		"Bob joined “Launch” as editor.",
		"Bob accepted an invitation to “Launch” as editor.",
		"Ann made an invitation for dan@example.com.",
		"Ann renewed an invitation for dan@example.com.",
		"Ann withdrew an invitation for dan@example.com.")

	app.SQL.Exec("INSERT INTO invitations (secret_hash, invited_by, expires_at) VALUES ('expired', $1, now())", admin.ID)
	app.SQL.Exec("DELETE FROM invitations")
	log.expect()
}

func TestChangesTypedInSQLAreLogged(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob, cat := app.Admin("Ann"), app.User("Bob"), app.User("Cat")
	board := admin.NewBoard("Launch")
	create(bob, JSON{"name": "Script", "scope": "read"}, "POST /tokens")
	log := follow(admin)

	app.SQL.Exec("INSERT INTO members (board_id, user_id, role) VALUES ($1, $2, 'viewer')", board.ID, bob.ID)
	app.SQL.Exec("UPDATE members SET role = 'owner' WHERE user_id = $1", bob.ID)
	app.SQL.Exec("UPDATE members SET user_id = $2 WHERE user_id = $1", bob.ID, cat.ID)
	app.SQL.Exec("UPDATE credentials SET kind = 'write' WHERE kind = 'read'")
	app.SQL.Exec("UPDATE credentials SET last_used_at = now()")
	app.SQL.Exec("UPDATE users SET password_hash = '' WHERE id = $1", cat.ID)
	app.SQL.Exec("INSERT INTO analysts (login, user_id) VALUES ('charts', $1)", bob.ID)
	app.SQL.Exec("SELECT remove_member($1, $2, $3)", admin.ID, board.ID, cat.ID)

	login := testkit.Value[string](app.SQL, "SELECT session_user::text")
	for _, entry := range log.expect(
		"Someone added Bob to “Launch” as viewer.",
		"Someone changed the role of Bob on “Launch” from viewer to owner.",
		"Someone removed the role of Bob as owner on “Launch”.",
		"Someone added Cat to “Launch” as owner.",
		"Someone changed the scope of the token “Script” of Bob.",
		"Someone removed the password of Cat.",
		"Someone let the analyst login “charts” read the boards of Bob.",
		"Ann removed the role of Cat as owner on “Launch”.",
	) {
		testkit.Equal(t, "where from", entry.Source+" "+*entry.DatabaseLogin, "database "+login)
	}
}

// Several people's writes can share a transaction, so each command that has no signed-in caller must still say who acts.
func TestAnEntryNeverTakesTheActorOfTheWriteBefore(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, bob := app.Admin("Ann"), app.User("Bob")
	app.SQL.Exec("INSERT INTO teams (name, handle, provider_group) VALUES ('Design', 'design', 'designers')")
	log := follow(admin)

	for _, command := range []string{
		"join_by_identity('https://id.example', 'cat', 'cat@example.com', 'Cat', NULL, true)",
		"connect_by_password('https://id.example', 'bob', id, sha256(convert_to(password_hash, 'UTF8')))",
		"follow_groups(id, '{designers}')",
		"finish_identity_check('https://id.example', id, (SELECT confirmed_at FROM identities WHERE subject = 'bob'), true, NULL)",
		"confirm_identity('https://id.example', 'bob', id, NULL)",
		"create_board(id, 'Launch')",
	} {
		app.SQL.Exec("SELECT set_config('laneway.source', 'server', true), act_as($1), "+command+" FROM users WHERE id = $2", admin.ID, bob.ID)
	}
	for _, entry := range log.expect(
		"Cat made an account, with the address cat@example.com.",
		"Cat connected their account to single sign-on at https://id.example.",
		"Bob connected their account to single sign-on at https://id.example.",
		"Single sign-on added Bob to the team “Design”.",
		"The sign-on provider no longer confirms Bob.",
		"The sign-on provider confirms Bob again.",
		"Bob created the board “Launch”.",
		"Bob joined “Launch” as owner.",
	) {
		testkit.Equal(t, entry.Text+" is by the admin", entry.ActorID != nil && *entry.ActorID == admin.ID, false)
	}
}
