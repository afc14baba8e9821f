package mail_test

import (
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
)

type JSON = testkit.JSON

func TestMain(m *testing.M) { testkit.Main(m) }

// An office is an instance with a mail server.
type office struct {
	*testkit.Instance

	t    *testing.T
	smtp *testkit.MailServer
}

func quickJobs(config *server.Config) { config.Jobs.PollInterval = 50 * time.Millisecond }

func startOffice(t *testing.T, options ...testkit.Option) office {
	t.Helper()
	smtp := testkit.StartMailServer(t, testkit.NoTLS)
	return office{Instance: testkit.Start(t, append(options, smtp.Configure, quickJobs)...), t: t, smtp: smtp}
}

// settle fills the inboxes, and waits until all work that is due is done.
func (o office) settle() {
	o.t.Helper()
	o.SQL.NotifyWatchers()
	testkit.Eventually(o.t, "no job is due", func() bool {
		return testkit.Value[bool](o.SQL, "SELECT NOT EXISTS (SELECT FROM river.river_job WHERE state = 'running' OR state = 'available' AND scheduled_at <= now())")
	})
}

// sweep does at once what the server does every half minute.
func (o office) sweep() {
	o.t.Helper()
	o.settle()
	o.SQL.Exec("SELECT enqueue_job('sweep_mail', '{}')")
	o.settle()
}

// hurry makes the mails that wait due, and has them tried.
func (o office) hurry() {
	o.t.Helper()
	o.settle()
	o.SQL.Exec("UPDATE mails SET next_attempt_at = now() WHERE state = 'pending'")
	o.sweep()
}

func (o office) expectNoMail(why string) {
	o.t.Helper()
	o.settle()
	testkit.Equal(o.t, "mail "+why, o.smtp.Untaken(), nil)
}

// expectUnstored looks for a secret in every row of the database.
func (o office) expectUnstored(secret string) {
	o.t.Helper()
	testkit.Equal(o.t, "tables that hold the secret", testkit.Column[string](o.SQL, `
		SELECT tablename::text FROM pg_tables
		WHERE schemaname IN ('public', 'river') AND strpos(query_to_xml(format('TABLE %I.%I', schemaname, tablename), false, true, '')::text, $1) > 0`, secret), nil)
}

func expectIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func expectNotIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q is in:\n%s", part, text)
		}
	}
}
