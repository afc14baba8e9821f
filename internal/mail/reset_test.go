package mail_test

import (
	"fmt"
	"net/http"
	"testing"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/testkit"
)

func forgot(o office, email string) testkit.Reply {
	return o.Anonymous().Do("POST /auth/forgot-password", JSON{"email": email})
}

func TestForgotPassword(t *testing.T) {
	t.Parallel()
	provider := testkit.StartProvider(t)
	o := startOffice(t, provider.Configure)
	admin, ann, gone, signsOn := o.Admin("Admin"), o.User("Ann"), o.User("Gone"), o.User("Signs On")
	o.SQL.Exec("UPDATE users SET deactivated_at = now() WHERE id = $1", gone.ID)
	o.SQL.Exec("UPDATE users SET password_hash = '' WHERE id = $1", signsOn.ID)
	check := func(token string) testkit.Reply {
		return o.Anonymous().Do("POST /auth/reset-link", JSON{"reset": token})
	}
	askLater := func() {
		o.SQL.Exec("UPDATE mails SET created_at = created_at - interval '2 minutes'")
		forgot(o, ann.Email).OK()
	}
	fromAdmin := testkit.Call[account.ResetLink](admin, fmt.Sprintf("POST /accounts/%d/reset-link", ann.ID), nil)

	// Every address gets the same reply, and the same job. Asking many times at once sends one mail.
	addresses := []string{" ANN@example.com", ann.Email, ann.Email, gone.Email, signsOn.Email, "stranger@example.com"}
	replies := testkit.Concurrently(len(addresses), func(i int) string {
		reply := forgot(o, addresses[i])
		return fmt.Sprintf("%d %q", reply.Status, reply.Body)
	})
	testkit.Equal(t, "replies", testkit.Tally(replies), map[string]int{`204 ""`: len(addresses)})
	testkit.Equal(t, "jobs", testkit.Value[int](o.SQL, "SELECT count(*) FROM river.river_job WHERE kind = 'queue_reset_mail'"), len(addresses))
	first, withoutPassword := o.smtp.Take(ann.Email).Token(), o.smtp.Take(signsOn.Email)
	expectIn(t, withoutPassword.Text, "single sign-on")
	testkit.Equal(t, "a link round single sign-on", withoutPassword.Token(), "")
	o.expectNoMail("to others, or twice")
	o.expectUnstored(first)

	// A stranger's request spoils no link that the person has, and a mailed link connects no sign-on.
	askLater()
	second := o.smtp.Take(ann.Email).Token()
	testkit.Equal(t, "mailed", []bool{
		testkit.Decode[account.ResetPreview](check(fromAdmin.Token)).Mailed, testkit.Decode[account.ResetPreview](check(first)).Mailed,
	}, []bool{false, true})
	trip := provider.Visit(o.Anonymous(), JSON{"reset": first}, JSON{"sub": "someone"})
	o.Anonymous().With("Cookie", trip.Cookie.Name+"="+trip.Cookie.Value).Do("POST /auth/sso/finish", trip.Answer).Refused(http.StatusForbidden, "invalid_reset_link")
	ann.Do("GET /me", nil).OK()

	o.Anonymous().Do("POST /auth/reset", JSON{"reset": first, "password": "a new password"}).OK()
	ann.Do("GET /me", nil).Refused(http.StatusUnauthorized, "unauthenticated")
	o.SignIn(ann.Email, "a new password")
	for _, token := range []string{first, second, fromAdmin.Token} {
		check(token).Refused(http.StatusForbidden, "invalid_reset_link")
	}

	// A mailbox is no way round a one-time code.
	careful := o.User("Careful")
	careful.TurnOnCodes()
	forgot(o, careful.Email).OK()
	reply := o.Anonymous().Do("POST /auth/reset", JSON{"reset": o.smtp.Take(careful.Email).Token(), "password": "a new password"})
	reply.Refused(http.StatusForbidden, "code_required")
	testkit.Equal(t, "cookies before the code", reply.Header.Values("Set-Cookie"), nil)

	// Five a day, and none outlives the address that it went to.
	var last string
	for range 3 {
		askLater()
		last = o.smtp.Take(ann.Email).Token()
	}
	askLater()
	o.expectNoMail("past the day's limit")
	check(last).OK()
	admin.Do(fmt.Sprint("PATCH /accounts/", ann.ID), JSON{"email": "moved@example.com"}).OK()
	check(last).Refused(http.StatusForbidden, "invalid_reset_link")

	statuses := testkit.Concurrently(20, func(i int) int { return forgot(o, fmt.Sprint(i, "@example.com")).Status })
	testkit.Equal(t, "one network is slowed down", testkit.Tally(statuses)[http.StatusTooManyRequests] > 0, true)
}
