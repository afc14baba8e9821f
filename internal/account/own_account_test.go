package account_test

import (
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

const newPassword = "a newer password"

func changePassword(user *testkit.Client, current string, keepTokens bool) testkit.Reply {
	user.T.Helper()
	return user.Do("PUT /me/password", JSON{"current_password": current, "new_password": newPassword, "keep_api_tokens": keepTokens})
}

func TestChangingAPasswordEndsEverySessionButThisOne(t *testing.T) {
	t.Parallel()
	app := testkit.Start(t)
	laptop := app.User("User")
	phone := app.SignIn(laptop.Email, testkit.Password).On(app.Sibling())
	socket := phone.Socket()
	script, _ := withToken(laptop, JSON{"scope": "write"})

	changePassword(laptop, testkit.Password, true).OK()
	socket.ExpectClose(4401)
	expectSignedOut(phone)
	script.Do("GET /me", nil).OK()
	tryPassword(app, laptop.Email, testkit.Password).Refused(http.StatusUnauthorized, "wrong_credentials")

	changePassword(laptop, newPassword, false).OK()
	expectSignedOut(script)
	withCookie(app, laptop).Do("POST /auth/refresh", nil).OK()
	app.SignIn(laptop.Email, newPassword)
}

func TestGuessesAtTheCurrentPasswordAreThrottled(t *testing.T) {
	t.Parallel()
	user := testkit.Start(t).User("User")
	for range 10 {
		changePassword(user, "wrong", false).Refused(http.StatusForbidden, "wrong_password")
	}
	changePassword(user, testkit.Password, false).Refused(http.StatusTooManyRequests, "rate_limited")
}

func TestRenamingKeepsTheHandleAndReachesOpenBoards(t *testing.T) {
	app, owner, board := testkit.StartWithBoard(t)
	socket, _ := owner.Add(board, app.User("Viewer"), "viewer").Watch(board.ID)

	owner.Do("PATCH /me", JSON{"name": " "}).Refused(http.StatusUnprocessableEntity, "invalid")
	renamed := testkit.Call[account.User](owner, "PATCH /me", JSON{"name": " Product Owner "})
	testkit.Equal(t, "name and handle", []string{renamed.Name, renamed.Handle}, []string{"Product Owner", owner.Handle})
	socket.Expect("reload")
}
