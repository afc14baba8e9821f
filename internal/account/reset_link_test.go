package account_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func resetLink(admin *testkit.Client, id int64) account.ResetLink {
	admin.T.Helper()
	return testkit.Call[account.ResetLink](admin, fmt.Sprintf("POST /accounts/%d/reset-link", id), nil)
}

func reset(app *testkit.Instance, link account.ResetLink) testkit.Reply {
	return app.Anonymous().Do("POST /auth/reset", JSON{"reset": link.Token, "password": newPassword})
}

func TestAResetLinkWorksOnceAndEndsEveryOtherWayIn(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	apps := []*testkit.Instance{app, app.Sibling()}
	admin, user := app.Admin("Admin"), app.User("User")
	script, _ := withToken(user, JSON{"scope": "read"})
	link := resetLink(admin, user.ID)
	testkit.Equal(t, "link", link.URL, app.URL+"/reset#token="+link.Token)
	testkit.Equal(t, "whose", testkit.Call[account.User](app.Anonymous(), "POST /auth/reset-link", JSON{"reset": link.Token}), user.User)
	user.Do("GET /me", nil).OK()

	statuses := testkit.Concurrently(4, func(i int) int { return reset(apps[i%2], link).Status })

	testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusForbidden: 3})
	expectSignedOut(user, script)
	tryPassword(app, user.Email, testkit.Password).Refused(http.StatusUnauthorized, "wrong_credentials")
	app.SignIn(user.Email, newPassword)
}

func TestResetLinkEnds(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)

	for name, end := range map[string]func(maker, user *testkit.Client){
		"expired":  func(_, _ *testkit.Client) { app.SQL.Exec("UPDATE reset_links SET expires_at = now()") },
		"replaced": func(maker, user *testkit.Client) { resetLink(maker, user.ID) },
		"needless": func(_, user *testkit.Client) { changePassword(user, testkit.Password, false).OK() },
		"deactivated": func(maker, user *testkit.Client) {
			editAccount(maker, user.ID, JSON{"active": false}).OK()
			maker.Do(fmt.Sprintf("POST /accounts/%d/reset-link", user.ID), nil).Refused(http.StatusForbidden, "deactivated")
			editAccount(maker, user.ID, JSON{"active": true}).OK()
		},
	} {
		maker, user := app.Admin(name+" maker"), app.User(name)
		link := resetLink(maker, user.ID)
		end(maker, user)
		reset(app, link).Refused(http.StatusForbidden, "invalid_reset_link")
	}
}

func TestAResetForgetsTheGuessesAtTheOldPassword(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	admin, user := app.Admin("Admin"), app.User("User")
	app.SQL.Exec("SELECT record_sign_in_failure($1, '127.0.0.1/32') FROM generate_series(1, 110)", user.Email)
	tryPassword(app, user.Email, testkit.Password).Refused(http.StatusTooManyRequests, "rate_limited")

	reset(app, resetLink(admin, user.ID)).OK()
	tryPassword(app, user.Email, newPassword).OK()
}
