package account_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"net/http"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

// wrongCode has too few digits to be right by chance.
const wrongCode = "12345"

var byPassword = JSON{"password": testkit.Password}

// ticketIn checks that a sign-in stopped short of a session, to ask for a code.
func ticketIn(t *testing.T, reply testkit.Reply) string {
	t.Helper()
	testkit.Equal(t, "cookies before the code", reply.Header.Values("Set-Cookie"), nil)
	return reply.Refused(http.StatusForbidden, "code_required").Ticket
}

func sendCode(app *testkit.Instance, ticket, code string) testkit.Reply {
	return app.Anonymous().Do("POST /auth/code", JSON{"ticket": ticket, "code": code})
}

func signInWithCode(app *testkit.Instance, user *testkit.Client, code string) testkit.Reply {
	return sendCode(app, tryPassword(app, user.Email, testkit.Password).Refused(http.StatusForbidden, "code_required").Ticket, code)
}

// signedIn is the client of the session that a reply began.
func signedIn(app *testkit.Instance, reply testkit.Reply) *testkit.Client {
	client, session := app.Anonymous(), testkit.Decode[account.Session](reply)
	client.User, client.Token = session.User, session.AccessToken
	client.Cookie, _ = http.ParseSetCookie(reply.Header.Get("Set-Cookie"))
	return client
}

func ownAccount(user *testkit.Client) account.Account {
	return testkit.Call[account.Account](user, "GET /me/account", nil)
}

func TestOneTimeCodes(t *testing.T) {
	c := startCompany(t)
	app := c.Instance
	apps := []*testkit.Instance{app, app.Sibling()}
	admin := app.Admin("Admin")

	t.Run("turning them on takes the password and a code, and ends other sessions", func(t *testing.T) {
		user := app.User("Careful").In(t)
		elsewhere := app.SignIn(user.Email, testkit.Password)
		script, _ := withToken(user, JSON{"scope": "write"})

		key := testkit.Call[account.SecondFactorKey](user, "POST /me/second-factor/key", nil)
		testkit.Equal(t, "the URL has the key", strings.Contains(key.URL, "secret="+key.Key), true)
		picture, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(key.QRCode, "data:image/png;base64,"))
		testkit.Check(t, err)
		_, err = png.Decode(bytes.NewReader(picture))
		testkit.Check(t, err)

		code := testkit.Authenticator{Key: key.Key}.CodeAt(t, time.Now())
		turnOn := func(key, code, password string) testkit.Reply {
			return user.Do("PUT /me/second-factor", JSON{"key": key, "code": code, "password": password})
		}
		turnOn(key.Key, code, "wrong").Refused(http.StatusForbidden, "wrong_password")
		turnOn(key.Key, wrongCode, testkit.Password).Refused(http.StatusForbidden, "wrong_code")
		turnOn("SHORT", code, testkit.Password).Refused(http.StatusUnprocessableEntity, "invalid")
		tryPassword(app, user.Email, testkit.Password).OK()

		lost := testkit.Decode[account.RecoveryCodes](turnOn(key.Key, code, testkit.Password))
		repeated := testkit.Decode[account.RecoveryCodes](turnOn(key.Key, code, testkit.Password))
		expectSignedOut(elsewhere)
		script.Do("GET /me", nil).OK()
		signInWithCode(app, user, code).Refused(http.StatusForbidden, "code_used")
		signInWithCode(app, user, lost.Codes[0]).Refused(http.StatusForbidden, "wrong_code")
		signInWithCode(app, user, repeated.Codes[0]).OK()

		stored := testkit.Value[string](app.SQL, "SELECT encode(sealed_key, 'escape') FROM second_factors WHERE user_id = $1", user.ID)
		testkit.Equal(t, "the key is stored in the clear", strings.Contains(stored, key.Key), false)
	})

	t.Run("a code is taken as it is typed or pasted, from a clock that is a little off", func(t *testing.T) {
		user := app.User("Typist")
		phone := user.TurnOnCodes()
		fullWidth := func(digit rune) rune { return digit - '0' + '０' }
		for _, retype := range []func(string) string{
			func(code string) string { return code[:3] + " " + code[3:] },
			func(code string) string { return "\u200b " + code[:3] + "\u00a0-" + code[3:] + "\r\n" },
			func(code string) string { return strings.Map(fullWidth, code) },
		} {
			signInWithCode(app, user, retype(phone.FreshCode())).OK()
		}
		signInWithCode(app, user, phone.CodeAt(t, time.Now().Add(30*time.Second))).OK()
		phone.FreshCode()
		signInWithCode(app, user, phone.CodeAt(t, time.Now().Add(-2*time.Minute))).Refused(http.StatusForbidden, "wrong_code")

		signInWithCode(app, user, strings.ToUpper(phone.Recovery[0])+"\n").OK()
		signInWithCode(app, user, strings.NewReplacer("-", " ", "o", "0", "i", "1").Replace(phone.Recovery[1])).OK()
		testkit.Equal(t, "recovery codes left", ownAccount(user).RecoveryCodesLeft, 8)
	})

	t.Run("a code raced on two instances works once", func(t *testing.T) {
		user := app.User("Raced")
		phone := user.TurnOnCodes()
		for _, code := range []string{phone.FreshCode(), phone.Recovery[0]} {
			statuses := testkit.Concurrently(6, func(i int) int { return signInWithCode(apps[i%2], user, code).Status })
			testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusOK: 1, http.StatusForbidden: 5})
		}
	})

	t.Run("a repeat after a lost reply gets the same session, until that ends", func(t *testing.T) {
		user := app.User("Unlucky")
		code := user.TurnOnCodes().Recovery[0]
		ticket := ticketIn(t, tryPassword(app, user.Email, testkit.Password))
		cookies := testkit.Concurrently(4, func(i int) string { return signedIn(app, sendCode(apps[i%2], ticket, code)).Cookie.Value })
		testkit.Equal(t, "different sessions", len(testkit.Tally(cookies)), 1)

		signedIn(app, sendCode(app, ticket, code)).Do("POST /auth/logout", nil).OK()
		sendCode(app, ticket, code).Refused(http.StatusForbidden, "wrong_code")
	})

	t.Run("failures outlast their sign-ins and a new password, and leave the recovery codes usable", func(t *testing.T) {
		user := app.User("Target")
		phone := user.TurnOnCodes()
		statuses := testkit.Concurrently(16, func(i int) int { return signInWithCode(apps[i%2], user, wrongCode).Status })
		testkit.Equal(t, "statuses", testkit.Tally(statuses), map[int]int{http.StatusForbidden: 10, http.StatusTooManyRequests: 6})

		changePassword(user, testkit.Password, false).OK()
		ticket := ticketIn(t, tryPassword(app, user.Email, newPassword))
		sendCode(app, ticket, phone.FreshCode()).Refused(http.StatusTooManyRequests, "rate_limited")
		sendCode(app, ticket, phone.Recovery[0]).OK()
		app.SQL.Exec("UPDATE second_factors SET failures_drained_at = failures_drained_at - interval '10 minutes'")
		sendCode(app, ticket, phone.FreshCode()).OK()
	})

	t.Run("a reset link changes nothing without a code", func(t *testing.T) {
		user := app.User("Forgetful")
		phone := user.TurnOnCodes()
		script, _ := withToken(user, JSON{"scope": "read"})
		link := resetLink(admin, user.ID)
		resetWith := func(code string) testkit.Reply {
			return app.Anonymous().Do("POST /auth/reset", JSON{"reset": link.Token, "password": newPassword, "code": code})
		}
		reset(app, link).Refused(http.StatusForbidden, "code_required")
		resetWith(wrongCode).Refused(http.StatusForbidden, "wrong_code")
		user.Do("GET /me", nil).OK()
		script.Do("GET /me", nil).OK()
		ticketIn(t, tryPassword(app, user.Email, testkit.Password))

		// When the key cannot be read, the app must still be told to ask, so that a recovery code can be given.
		app.SQL.Exec("UPDATE second_factors SET sealed_key = 'unreadable' WHERE user_id = $1", user.ID)
		reset(app, link).Refused(http.StatusForbidden, "code_required")
		signedIn(app, resetWith(phone.Recovery[0])).Do("GET /me", nil).OK()
		expectSignedOut(user)
	})

	t.Run("a ticket is no token, and ends with the password", func(t *testing.T) {
		user := app.User("Ticketed")
		phone := user.TurnOnCodes()
		ticket := ticketIn(t, tryPassword(app, user.Email, testkit.Password))
		app.Anonymous().With("Authorization", "Bearer "+ticket).Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
		sendCode(app, user.Token, phone.FreshCode()).Refused(http.StatusForbidden, "sign_in_expired")
		sendCode(app, ticket, app.User("Another").TurnOnCodes().Recovery[0]).Refused(http.StatusForbidden, "wrong_code")

		changePassword(user, testkit.Password, false).OK()
		sendCode(app, ticket, phone.Recovery[0]).Refused(http.StatusForbidden, "wrong_password")
		testkit.Equal(t, "recovery codes left", ownAccount(user).RecoveryCodesLeft, 10)
	})

	t.Run("single sign-on does not skip it, by any route", func(t *testing.T) {
		user, person := app.User("Connected"), JSON{"sub": "connected"}
		phone := user.TurnOnCodes()
		start := connecting(user)
		app.Anonymous().Do("POST /auth/sso/start", start).Refused(http.StatusForbidden, "code_required")
		start["code"] = wrongCode
		app.Anonymous().Do("POST /auth/sso/start", start).Refused(http.StatusForbidden, "wrong_code")
		start["code"] = phone.FreshCode()
		c.signOn(start, person).OK()

		for _, start := range []JSON{{}, invite(admin, JSON{})} {
			sendCode(app, ticketIn(t, c.signOn(start, person)), phone.FreshCode()).OK()
		}
		start = JSON{"reset": resetLink(admin, user.ID).Token}
		app.Anonymous().Do("POST /auth/sso/start", start).Refused(http.StatusForbidden, "code_required")
		start["code"] = phone.FreshCode()
		user = signedIn(app, c.signOn(start, person))

		// The reset took the password away, so a code confirms changes.
		user.Do("DELETE /me/second-factor", JSON{"current_code": wrongCode}).Refused(http.StatusForbidden, "wrong_code")
		for range 2 {
			user.Do("DELETE /me/second-factor", JSON{"current_code": phone.Recovery[0]}).OK()
		}
		c.signOn(JSON{}, person).OK()
		user.Do("PUT /me/second-factor", JSON{"key": phone.Key, "code": phone.FreshCode()}).Refused(http.StatusForbidden, "no_password")
	})

	t.Run("its owner replaces the recovery codes, and turns it off", func(t *testing.T) {
		user := app.User("Tidy")
		phone := user.TurnOnCodes()
		for _, route := range []string{"POST /me/second-factor/recovery-codes", "DELETE /me/second-factor"} {
			user.Do(route, JSON{"current_code": phone.FreshCode()}).Refused(http.StatusForbidden, "wrong_password")
		}
		fresh := testkit.Call[account.RecoveryCodes](user, "POST /me/second-factor/recovery-codes", byPassword)
		signInWithCode(app, user, phone.Recovery[0]).Refused(http.StatusForbidden, "wrong_code")
		signInWithCode(app, user, fresh.Codes[0]).OK()

		user.Do("DELETE /me/second-factor", byPassword).OK()
		tryPassword(app, user.Email, testkit.Password).OK()
		user.Do("POST /me/second-factor/recovery-codes", byPassword).Refused(http.StatusUnprocessableEntity, "invalid")
	})

	t.Run("an admin resets another's, but not their own", func(t *testing.T) {
		user := app.User("Phoneless")
		user.TurnOnCodes()
		admin.Do(fmt.Sprintf("DELETE /accounts/%d/second-factor", admin.ID), nil).Refused(http.StatusForbidden, "forbidden")
		admin.Do(fmt.Sprintf("DELETE /accounts/%d/second-factor", user.ID), nil).OK()
		expectSignedOut(user)
		testkit.Equal(t, "is on", ownAccount(app.SignIn(user.Email, testkit.Password)).HasSecondFactor, false)
	})

	t.Run("when required, a session without one can only set it up", func(t *testing.T) {
		admin.TurnOnCodes()
		user := app.User("Late")
		script, _ := withToken(user, JSON{"scope": "write"})
		socket := user.On(apps[1]).Socket()
		passwordless := signedIn(app, c.signOn(invite(admin, JSON{}), verified("passwordless", "passwordless@example.com")))
		idler := app.User("Idler")

		admin.Do("PATCH /settings", JSON{"require_second_factor": true}).OK()
		socket.ExpectClose(4401)
		for _, paused := range []*testkit.Client{user, app.SignIn(user.Email, testkit.Password)} {
			paused.Do("GET /boards", nil).Refused(http.StatusForbidden, "second_factor_required")
			paused.Do("POST /tokens", JSON{"name": "Way round", "scope": "write"}).Refused(http.StatusForbidden, "second_factor_required")
			testkit.Equal(t, "is told", testkit.Call[account.Session](withCookie(app, paused), "POST /auth/refresh", nil).NeedsSecondFactor, true)
			socket = paused.Dial()
			socket.Send(JSON{"type": "auth", "token": paused.Token})
			socket.ExpectClose(4401)
		}
		for _, unaffected := range []*testkit.Client{admin, script, passwordless} {
			unaffected.Do("GET /boards", nil).OK()
		}

		user.TurnOnCodes()
		user.Do("GET /boards", nil).OK()
		user.Do("DELETE /me/second-factor", byPassword).Refused(http.StatusConflict, "codes_are_required")
		admin.Do("PATCH /settings", JSON{"require_second_factor": false}).OK()
		idler.Do("GET /boards", nil).OK()
	})
}

func TestSealedSignInSecretsFollowANewKey(t *testing.T) {
	keys := func(key, old string) testkit.Option {
		return func(c *server.Config) { c.EncryptionKey, c.OldEncryptionKey = key, old }
	}
	first := startCompany(t, keys("first", ""))
	user := first.User("User")
	first.signOn(connecting(user), JSON{"sub": "user"}).OK()
	phone := user.TurnOnCodes()
	first.Stop()

	mistyped := first.sibling(keys("mistyped", ""))
	signInWithCode(mistyped.Instance, user, phone.FreshCode()).Refused(http.StatusForbidden, "code_unavailable")
	signInWithCode(mistyped.Instance, user, phone.Recovery[0]).OK()
	mistyped.Stop()

	first.sibling(keys("second", "first")).Stop()
	second := first.sibling(keys("second", ""), quickJobs)
	signInWithCode(second.Instance, user, phone.FreshCode()).OK()
	second.checkAfter("2 hours")
	testkit.Equal(t, "the provider confirmed", testkit.Value[bool](second.SQL, "SELECT confirmed_at > now() - interval '1 hour' FROM identities"), true)
}
