package mail_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/emersion/go-smtp"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/mail"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

func TestSending(t *testing.T) {
	t.Parallel()
	o := startOffice(t)
	admin := o.Admin("Admin")
	latest := func() mail.LoggedMail {
		o.settle()
		return testkit.Call[mail.MailLog](admin, "GET /mail/log?limit=1", nil).Mails[0]
	}
	refuse := func(code int) {
		o.smtp.Refuse(func(m testkit.Mail) error {
			return &smtp.SMTPError{Code: code, Message: "No " + m.To + " " + m.Token()}
		})
	}

	// A test is tried once.
	admin.Do("POST /mail/test", nil).OK()
	expectIn(t, o.smtp.Take(admin.Email).Text, o.URL+"/")
	testkit.Equal(t, "a test", latest().State, "sent")
	refuse(451)
	admin.Do("POST /mail/test", nil).OK()
	testkit.Equal(t, "a deferred test", latest().State, "failed")

	// A passing failure is tried again, and what the relay quotes of the mail is not kept.
	invite(admin, JSON{"addresses": "late@example.com"})
	deferred := latest()
	testkit.Equal(t, "a deferred mail", deferred.State, "pending")
	expectIn(t, *deferred.Error, "451", "No … …")
	o.smtp.Refuse(nil)
	o.hurry()
	register(o, "late@example.com", o.smtp.Take("late@example.com").Token()).OK()
	testkit.Equal(t, "its error afterwards", latest().Error, nil)

	// A refusal is final, and so is a day of failures. The inviter is told.
	refuse(550)
	invite(admin, JSON{"addresses": "nobody@example.com"})
	testkit.Equal(t, "a refused mail", latest().State, "failed")
	invitation := testkit.Call[account.InvitationList](admin, "GET /invitations", nil).Invitations[0]
	expectIn(t, invitation.Mail+invitation.MailError, "failed", "550")
	refuse(451)
	invite(admin, JSON{"addresses": "slow@example.com"})
	o.settle()
	o.SQL.Exec("UPDATE mails SET give_up_at = now()")
	o.smtp.Refuse(nil)
	o.hurry()
	testkit.Equal(t, "failures", len(testkit.Call[mail.MailLog](admin, "GET /mail/log?failed=true", nil).Mails), 3)
	testkit.Equal(t, "their count", testkit.Call[mail.MailServer](admin, "GET /mail", nil).Failed, 3)
	o.expectNoMail("that was given up")

	// Mail outlives a dead relay and the instance that met it, and two instances send each mail once.
	o.Stop()
	dead := o.Sibling(o.smtp.Configure, quickJobs, func(c *server.Config) { c.Mail.Relay = deadRelay(t) })
	var addresses string
	for i := range 30 {
		addresses += fmt.Sprintf("new%d@example.com\n", i)
	}
	admin = admin.On(dead)
	invite(admin, JSON{"addresses": addresses})
	expectIn(t, *latest().Error, "connection refused")
	dead.Stop()
	o.SQL.Exec("UPDATE mails SET next_attempt_at = now() + interval '1 hour' WHERE state = 'pending'") // or hurrying would undo a claim
	o.Sibling(o.smtp.Configure, quickJobs)
	o.Sibling(o.smtp.Configure, quickJobs)
	o.SQL.Exec("UPDATE mails SET next_attempt_at = now() WHERE state = 'pending'; SELECT wake_mail() FROM generate_series(1, 500)")
	for i := range 30 {
		o.smtp.Take(fmt.Sprintf("new%d@example.com", i))
	}
	o.expectNoMail("that was sent twice")
}

// deadRelay is one whose server has stopped.
func deadRelay(t *testing.T) (relay *mail.Relay) {
	t.Helper()
	t.Run("a relay that stops", func(t *testing.T) {
		var config server.Config
		testkit.StartMailServer(t, testkit.NoTLS).Configure(&config)
		relay = config.Mail.Relay
	})
	return relay
}

func TestWithoutAMailServer(t *testing.T) {
	t.Parallel()
	o := office{Instance: testkit.Start(t, quickJobs), t: t, smtp: testkit.StartMailServer(t, testkit.NoTLS)}
	admin, bo := o.Admin("Admin"), o.User("Bo")
	board := admin.NewBoard("Roadmap")
	testkit.Equal(t, "mail is offered", testkit.Call[account.Instance](o.Anonymous(), "GET /instance", nil).Mail, false)
	admin.Do("POST /mail/test", nil).Refused(http.StatusConflict, "mail_off")
	forgot(o, bo.Email).Refused(http.StatusConflict, "mail_off")

	request := JSON{"addresses": "new@example.com, " + bo.Email, "board_id": board.ID}
	keyed := admin.With("Idempotency-Key", "once")
	invitees := invite(keyed, request)
	keyed.Do("POST /invitations/batch", request).Refused(http.StatusConflict, "secret_not_repeated")
	o.expectUnstored(tokenOf(invitees[0].URL))
	register(o, "new@example.com", tokenOf(invitees[0].URL)).OK()
	card := admin.NewCard(board.Todo, "Launch").ID
	comment(admin, card, "Before, @bo")
	o.settle()
	testkit.Equal(t, "mails", testkit.Value[int](o.SQL, "SELECT count(*) FROM mails"), 0)

	// Once there is one, it is not sent what happened before.
	o.Stop()
	o.Instance = o.Sibling(o.smtp.Configure, quickJobs)
	comment(admin.On(o.Instance), card, "After, @bo")
	o.passTime()
	got := o.smtp.Take(bo.Email)
	expectIn(t, got.Text, "After")
	expectNotIn(t, got.Text, "Before")
	o.expectNoMail("from before")
}
