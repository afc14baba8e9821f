package upgrade_test

import (
	"flag"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
)

var program = flag.String("record", "", "a released laneway program, whose data to add to testdata")

var farFuture = time.Date(2999, 1, 1, 0, 0, 0, 0, time.UTC)

// stopTheClock moves every deadline. Otherwise a server that opened the data years later
// would rightly delete these rows, or act on them.
const stopTheClock = `
	UPDATE credentials SET expires_at = $1 WHERE kind = 'session';
	UPDATE invitations SET expires_at = $1;
	UPDATE reset_links SET expires_at = $1;
	UPDATE sign_in_failures SET drained_at = '2020-01-01Z';
	UPDATE idempotency_keys SET created_at = $1;
	UPDATE leases SET expires_at = $1;
	UPDATE trackers SET poll_at = $1;
	UPDATE webhook_deliveries d SET created_at = $1, next_attempt_at = CASE
		WHEN next_attempt_at IS NULL THEN NULL WHEN w.paused THEN timestamptz '2020-01-01Z' ELSE $1 END
	FROM webhooks w WHERE w.id = d.webhook_id;
	UPDATE river.river_job SET scheduled_at = $1 WHERE kind = 'send_webhook' AND finalized_at IS NULL`

// TestRecord is not a test of today's build. docs/development.md says when to run it.
func TestRecord(t *testing.T) {
	if *program == "" {
		t.Skip("needs -record")
	}
	r := release{Name: strings.TrimPrefix(run(t, "", *program, "version"), "laneway ")}
	testkit.Check(t, os.Mkdir(r.path(""), 0o755))

	github, provider := fakegithub.Start(t), testkit.StartProvider(t)
	app := serveRelease(t, []string{"Owner", "Editor", "Viewer", "Former"}, "--github-url", github.URL,
		"--oidc-issuer", provider.Issuer(), "--oidc-client-id", provider.ClientID, "--oidc-client-secret", provider.ClientSecret, "--oidc-domains", "example.com")
	added := run(t, "", *program, "analyst", "add", analystLogin, "--as", emailOf("Editor"), "--database-url", app.DatabaseURL)
	dropAnalystAfter(t, app.DatabaseURL)
	a := newAsker(t, app, regexp.MustCompile(`postgres\S+`).FindString(added))
	fill(a, &r, github, provider)

	app.SQL.Exec(strings.ReplaceAll(stopTheClock, "$1", farFuture.Format("'2006-01-02Z'")))
	for _, table := range testkit.Column[string](app.SQL, "SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'") {
		testkit.Equal(t, table+" has rows", testkit.Value[bool](app.SQL, "SELECT EXISTS (SELECT FROM "+table+")"), true)
	}
	r.write(t, "release.json", api.JSON(r))
	r.write(t, "answers.jsonl", record(a, instanceQuestions(a)))
	runPostgres(t, "pg_dump", "--format=custom", "--file", r.path("database.dump"), app.DatabaseURL)
	run(t, "", *program, "backup", r.path("laneway.backup"), "--database-url", app.DatabaseURL)
	for _, id := range ids(a, "boards") {
		if reply := a.as("Owner").Do(fmt.Sprintf("GET /boards/%d/export", id), nil); reply.Status == http.StatusOK {
			r.write(t, fmt.Sprintf("export-%d.json", id), reply.Body)
		}
	}

	other := serveRelease(t, []string{"Owner"})
	a = newAsker(t, other, other.DatabaseURL)
	importExports(t, r, a.as("Owner"))
	r.write(t, "imported.jsonl", record(a, boardQuestions(a, "Owner")))
}

func serveRelease(t *testing.T, users []string, flags ...string) *testkit.Instance {
	database := testkit.EmptyDatabase(t, "")
	for _, name := range users {
		run(t, testkit.Password, *program, "user", "add", "--name", name, "--email", emailOf(name), "--password-stdin",
			fmt.Sprint("--admin=", name == "Owner"), "--database-url", database)
	}
	daemon := testkit.StartDaemon(t, *program, "msg=listening", func(port int) []string {
		return append([]string{
			"serve", "--listen", fmt.Sprint("127.0.0.1:", port), "--database-url", database, "--public-url", publicURL,
			"--encryption-key", encryptionKey, "--allow-outbound", "127.0.0.1/32", "--http-rate", "0",
		}, flags...)
	})
	return testkit.Remote(t, fmt.Sprint("http://127.0.0.1:", daemon.Port), database, &http.Transport{})
}

func (r release) write(t *testing.T, name string, data []byte) {
	testkit.Check(t, os.WriteFile(r.path(name), data, 0o644))
}

// unsteady are the fields that depend on the day of asking, or that nothing promises to keep.
var unsteady = []string{
	"$schema", "today", "rev", "next_cursor", "age_days", "aging", "expires_in_ms", "last_used_at",
	"syncing", "next_sync_at", "p50_seconds", "p85_seconds", "p95_seconds",
}

func record(a asker, questions []answer) (lines []byte) {
	for _, q := range questions {
		q.Value = a.ask(q.Who, q.Question)
		eachObject(q.Value, func(object JSON) {
			for _, key := range unsteady {
				delete(object, key)
			}
			if strings.HasSuffix(q.Question, "/history") {
				delete(object, "id")
			}
		})
		lines = append(append(lines, api.JSON(q)...), '\n')
	}
	return lines
}
