package account_test

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func editAccount(admin *testkit.Client, id int64, patch JSON) testkit.Reply {
	admin.T.Helper()
	return admin.Do(fmt.Sprintf("PATCH /accounts/%d", id), patch)
}

func tryPassword(app *testkit.Instance, email, password string) testkit.Reply {
	return app.Anonymous().Do("POST /auth/login", JSON{"email": email, "password": password})
}

func expectSignedOut(clients ...*testkit.Client) {
	for _, client := range clients {
		client.T.Helper()
		client.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	}
}

func TestAccountsAreListedByNameAndFound(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin := app.Admin("Admin")
	app.SQL.Exec(`SELECT create_user(n || '@example.org', name, '', false)
		FROM unnest(ARRAY['viewer', 'Éditor', 'Owner', 'Owner', '100% Guest']) WITH ORDINALITY AS people (name, n)`)
	find := func(query string) (emails []string) {
		for cursor := new(""); cursor != nil; {
			page := testkit.Call[account.AccountPage](admin, "GET /accounts?limit=2&q="+url.QueryEscape(query)+"&cursor="+*cursor, nil)
			for _, found := range page.Accounts {
				emails = append(emails, found.Email)
			}
			cursor = page.NextCursor
		}
		return emails
	}

	testkit.Equal(t, "everyone", find(""), []string{"5@example.org", admin.Email, "2@example.org", "3@example.org", "4@example.org", "1@example.org"})
	testkit.Equal(t, "by name", find("EDIT"), []string{"2@example.org"})
	testkit.Equal(t, "by address", find("4@ex"), []string{"4@example.org"})
	testkit.Equal(t, "by a wildcard", find("%"), []string{"5@example.org"})
}

func TestDeactivatingEndsEverythingOnEveryInstance(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	admin, other := app.Admin("Admin"), app.Sibling()
	script, _ := withToken(owner, JSON{"scope": "write"})
	sockets := []*testkit.Socket{owner.On(other).Socket(), script.On(other).Socket()}

	edited := testkit.Decode[account.Account](editAccount(admin, owner.ID, JSON{"active": false}))
	testkit.Equal(t, "deactivated", edited.DeactivatedAt != nil, true)
	expectSignedOut(owner.On(other), script.On(other))
	for _, socket := range sockets {
		socket.ExpectClose(4401)
	}
	tryPassword(other, owner.Email, testkit.Password).Refused(http.StatusForbidden, "deactivated")
	tryPassword(other, owner.Email, "a guess").Refused(http.StatusUnauthorized, "wrong_credentials")
	testkit.Equal(t, "after another edit", testkit.Decode[account.Account](editAccount(admin, owner.ID, JSON{"is_admin": false})), edited)

	editAccount(admin, owner.ID, JSON{"active": true}).OK()
	expectSignedOut(owner, script)
	testkit.Equal(t, "role", app.SignIn(owner.Email, testkit.Password).View(board.ID, "").Board.Role, "owner")
}

func TestASignInCannotSlipPastDeactivation(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, user := app.Admin("Admin"), app.User("User")

	during(t, app, func() testkit.Reply { return editAccount(admin, user.ID, JSON{"active": false}) },
		`INSERT INTO credentials (user_id, secret_hash, expires_at) SELECT id, 'late', 'infinity' FROM users WHERE id = $1 FOR SHARE`, user.ID).OK()
	testkit.Equal(t, "sessions", testkit.Value[int](app.SQL, "SELECT count(*) FROM credentials WHERE user_id = $1", user.ID), 0)
}

// during sends the request while the statement is uncommitted, and commits once the request waits for it.
func during(t *testing.T, app *testkit.Instance, request func() testkit.Reply, statement string, args ...any) testkit.Reply {
	t.Helper()
	tx, err := app.SQL.Pool.Begin(t.Context())
	testkit.Check(t, err)
	defer func() { _ = tx.Rollback(t.Context()) }()
	_, err = tx.Exec(t.Context(), statement, args...)
	testkit.Check(t, err)

	reply := make(chan testkit.Reply, 1)
	go func() { reply <- request() }()
	testkit.Eventually(t, "the request waits for a lock", func() bool {
		return testkit.Value[bool](app.SQL, "SELECT EXISTS (SELECT FROM pg_stat_activity WHERE $1 = ANY (pg_blocking_pids(pid)))",
			int(tx.Conn().PgConn().PID()))
	})
	testkit.Check(t, tx.Commit(t.Context()))
	return <-reply
}

func TestTheLastActiveAdminStays(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, former, rival := app.Admin("Admin"), app.Admin("Former Admin"), app.Admin("Rival")
	editAccount(admin, former.ID, JSON{"active": false}).OK()

	// The rival's leaving is not committed yet, so each of the two still sees the other.
	during(t, app, func() testkit.Reply { return editAccount(admin, admin.ID, JSON{"is_admin": false}) },
		"UPDATE users SET is_admin = false WHERE id = $1", rival.ID).Refused(http.StatusConflict, "last_admin")
	editAccount(admin, admin.ID, JSON{"active": false}).Refused(http.StatusConflict, "last_admin")
	rival.Do("GET /accounts", nil).Refused(http.StatusForbidden, "forbidden")

	editAccount(admin, rival.ID, JSON{"is_admin": true}).OK()
	editAccount(admin, admin.ID, JSON{"is_admin": false}).OK()
	rival.Do("GET /accounts", nil).OK()
}

func TestAnAdminChangesAnAddress(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, user := app.Admin("Admin"), app.User("User")

	editAccount(admin, user.ID, JSON{"email": "ADMIN@example.com"}).Refused(http.StatusConflict, "email_taken")
	editAccount(admin, user.ID, JSON{"email": ""}).Refused(http.StatusUnprocessableEntity, "invalid")
	editAccount(admin, user.ID, JSON{"email": " moved@example.com "}).OK()
	testkit.Equal(t, "user", app.SignIn("moved@example.com", testkit.Password).ID, user.ID)
}

func TestOnlyBoardsLeftWithoutAnOwnerAreHandedOver(t *testing.T) {
	app, leaver, team := testkit.StartWithBoard(t)
	admin, heir, partner := app.Admin("Admin"), app.User("Heir"), app.User("Partner")
	private, shared := leaver.NewBoard("Private"), leaver.NewBoard("Shared")
	leaver.Add(team, heir, "viewer")
	leaver.Add(shared, partner, "owner")
	handOver := func(to int64) testkit.Reply {
		return admin.Do(fmt.Sprintf("POST /accounts/%d/handover", leaver.ID), JSON{"to_user_id": to})
	}
	ownedAlone := func() int64 {
		return testkit.Decode[account.Account](editAccount(admin, leaver.ID, JSON{"active": false})).BoardsOwnedAlone
	}

	handOver(admin.ID).Refused(http.StatusForbidden, "forbidden")
	testkit.Equal(t, "boards with no owner", ownedAlone(), 2)
	handOver(leaver.ID).Refused(http.StatusForbidden, "deactivated")
	handOver(999).Refused(http.StatusNotFound, "not_found")
	handOver(heir.ID).OK()

	testkit.Equal(t, "boards with no owner", ownedAlone(), 0)
	testkit.Equal(t, "roles", []string{heir.View(team.ID, "").Board.Role, heir.View(private.ID, "").Board.Role}, []string{"owner", "owner"})
	heir.Do(fmt.Sprintf("GET /boards/%d", shared.ID), nil).Refused(http.StatusNotFound, "not_found")
	admin.Do(fmt.Sprintf("GET /boards/%d", team.ID), nil).Refused(http.StatusNotFound, "not_found")
}

func TestADeactivatedOwnerDoesNotCountAsOne(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	leaver := owner.Add(board, app.User("Second Owner"), "owner")
	editAccount(app.Admin("Admin"), leaver.ID, JSON{"active": false}).OK()

	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, owner.ID), nil).Refused(http.StatusConflict, "last_owner")
	owner.Do(fmt.Sprintf("DELETE /boards/%d/members/%d", board.ID, leaver.ID), nil).OK()
}
