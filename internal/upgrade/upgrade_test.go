package upgrade_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"example.com/laneway/internal/account"
	"example.com/laneway/internal/api"
	"example.com/laneway/internal/backup"
	"example.com/laneway/internal/flow"
	"example.com/laneway/internal/localpg"
	"example.com/laneway/internal/postgres"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/transfer"
	"example.com/laneway/internal/webhook"
)

func TestAReleasedDatabaseOpensWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		database := testkit.EmptyDatabase(t, "")
		runPostgres(t, "pg_restore", "--no-owner", "--single-transaction", "--dbname", database, r.path("database.dump"))
		testkit.Connect(t, database).Exec(fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'secret'", analystLogin))
		// Someone's own views, built on each of ours, must not stop the upgrade or be dropped by it.
		sql := testkit.Connect(t, database)
		sql.Exec("CREATE SCHEMA own")
		views := testkit.Column[string](sql, "SELECT viewname::text FROM pg_views WHERE schemaname = 'analytics'")
		for _, view := range views {
			sql.Exec(fmt.Sprintf("CREATE VIEW own.%[1]s AS TABLE analytics.%[1]s", view))
		}

		a := checkInstance(t, r, database, "secret")
		for _, view := range views {
			testkit.Equal(t, "rows in own."+view, testkit.Value[bool](sql, "SELECT count(*) > 0 FROM own."+view), true)
		}
		a.app.Anonymous().With("Cookie", r.Cookie).Do("POST /auth/refresh", nil).OK()
	})
}

func TestAReleasedBackupRestoresWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		database := testkit.EmptyDatabase(t, "")
		file, err := backup.Open(r.path("laneway.backup"))
		testkit.Check(t, err)
		defer file.Close()
		restored, err := backup.Database{URL: database, Program: localpg.Client}.Restore(t.Context(), file, false)
		testkit.Check(t, err)
		testkit.Equal(t, "analysts to add again", restored.LeftOut, []backup.Analyst{{Login: analystLogin, Email: emailOf("Editor")}})

		db, err := postgres.OpenLazily(t.Context(), database)
		testkit.Check(t, err)
		defer db.Close()
		password, _, err := flow.AddAnalyst(t.Context(), db, analystLogin, emailOf("Editor"))
		testkit.Check(t, err)
		checkInstance(t, r, database, password)
	})
}

func TestReleasedExportsImportWhole(t *testing.T) {
	forEachRelease(t, func(t *testing.T, r release) {
		app := testkit.StartFresh(t)
		importExports(t, r, app.User("Owner"))
		newAsker(t, app, app.DatabaseURL).check(r, "imported.jsonl")
		app.SQL.CheckInvariants()
	})
}

func importExports(t *testing.T, r release, owner *testkit.Client) {
	files, err := filepath.Glob(r.path("export-*.json"))
	testkit.Check(t, err)
	for _, file := range files {
		data, err := os.ReadFile(file)
		testkit.Check(t, err)
		owner.Do("POST /imports", data).OK()
	}
}

// asRecorded configures an instance as the release was, with github answering for the one that it knew.
func (r release) asRecorded(github *fakegithub.GitHub) testkit.Option {
	return func(c *server.Config) {
		github.Configure(c)
		address, _ := url.Parse(publicURL)
		c.PublicURL, c.EncryptionKey, c.Trackers.CheckEvery = *address, encryptionKey, 50*time.Millisecond
		c.SignOn = account.SignOnSettings{Issuer: r.Issuer, ClientID: "laneway"} // which nothing here calls
		githubHost := c.Trackers.GitHubURL.Host
		c.Trackers.GitHubURL.Host = r.GitHubHost
		c.Outbound.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
			if address == r.GitHubHost {
				address = githubHost
			}
			return new(net.Dialer).DialContext(ctx, network, address)
		}
	}
}

// checkInstance compares the answers first, and then shows that the data can still be worked with.
func checkInstance(t *testing.T, r release, database, analystPassword string) asker {
	dropAnalystAfter(t, database)
	github := fakegithub.Start(t)
	for _, issue := range r.Issues {
		github.Add(issue)
	}
	app := testkit.StartOn(t, database, r.asRecorded(github))
	a := newAsker(t, app, analystURL(t, database, analystPassword))
	a.check(r, "answers.jsonl")

	testkit.Equal(t, "members whose role is not their own", testkit.Column[int64](app.SQL,
		"SELECT user_id FROM members WHERE direct_role IS DISTINCT FROM role OR team_role IS NOT NULL"), nil)

	owner := a.as("Owner")
	checkWatches(t, app)
	for _, key := range []string{"PLA-1", "SHOP-11"} { // from a board's name, and from an import
		testkit.Equal(t, "key", testkit.Call[api.Card](owner, "GET /keys/"+key, nil).Key, key)
	}
	checkSecrets(t, r, app, owner)
	checkWebhooks(t, r, app, owner)
	checkImportedPeople(t, app, owner)

	linked := owner.Card(r.LinkedCard)
	owner.Edit(linked.ID, JSON{"title": "Renamed after the upgrade", "version": linked.Version})
	testkit.Eventually(t, "the sealed token renames the linked issue", func() bool { return github.Issue(1).Title == "Renamed after the upgrade" })
	testkit.Equal(t, "issues", len(github.Issues()), len(r.Issues))
	app.SQL.CheckInvariants()
	return a
}

func checkImportedPeople(t *testing.T, app *testkit.Instance, owner *testkit.Client) {
	cardID := testkit.Value[int64](app.SQL, "SELECT id FROM cards WHERE old_assignees = '{Writer}'")
	people := fmt.Sprintf("/boards/%d/imported-people", owner.Card(cardID).BoardID)
	testkit.Equal(t, "imported people", testkit.Call[transfer.ImportedPeople](owner, "GET "+people, nil).People,
		[]transfer.ImportedPerson{{Name: "Writer", Cards: 1, Actions: 2}, {Name: "Reviewer", Comments: 1, Actions: 1}})
	owner.Do("POST "+people+"/match", testkit.JSON{"matches": []testkit.JSON{{"name": "Writer", "user_id": owner.ID}}}).OK()
	testkit.Equal(t, "assignees once matched", owner.Card(cardID).AssigneeIDs, []int64{owner.ID})
	testkit.Equal(t, "the sync among people", testkit.Value[int](app.SQL, "SELECT count(*) FROM imported_people WHERE name = 'GitHub'"), 0)
}

func checkSecrets(t *testing.T, r release, app *testkit.Instance, owner *testkit.Client) {
	script := app.Anonymous()
	script.Token = r.APIToken
	script.Do("GET /boards", nil).OK()
	app.Anonymous().Do("POST /auth/invitation", JSON{"invitation": r.Invitation}).OK()
	app.Anonymous().Do("POST /auth/reset-link", JSON{"reset": r.ResetLink}).OK()
	repeated := testkit.Decode[api.CardDetail](createRepeatably(owner, r.RepeatableRoute))
	testkit.Equal(t, "the card of a repeated request", repeated.ID, r.RepeatableCard)
}

func createRepeatably(owner *testkit.Client, route string) testkit.Reply {
	return owner.With("Idempotency-Key", "once").Do(route, JSON{"title": "Sent with a key"})
}

func checkWebhooks(t *testing.T, r release, app *testkit.Instance, owner *testkit.Client) {
	verifier, err := standardwebhooks.NewWebhook(r.WebhookSecret)
	testkit.Check(t, err)
	var signed sync.Map
	receiver := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, request *http.Request) {
		if body, _ := io.ReadAll(request.Body); verifier.Verify(body, request.Header) == nil {
			signed.Store(request.Header.Get(standardwebhooks.HeaderWebhookID), true)
		}
	}))
	t.Cleanup(receiver.Close)
	for _, id := range r.Webhooks {
		owner.Do(fmt.Sprintf("PATCH /webhooks/%d", id), JSON{"url": receiver.URL}).OK()
	}

	var waiting []string
	for _, delivery := range deliveries(owner, r.Webhooks[0]) {
		if delivery.State == "pending" {
			waiting = append(waiting, delivery.MessageID)
		}
	}
	testkit.Equal(t, "some deliveries wait", len(waiting) > 0, true)
	owner.Do(fmt.Sprintf("PATCH /webhooks/%d", r.Webhooks[0]), JSON{"paused": false}).OK()
	for _, id := range waiting {
		testkit.Eventually(t, "a waiting delivery arrives, signed with the sealed secret", func() bool {
			_, arrived := signed.Load(id)
			return arrived
		})
	}

	jobs := testkit.Column[int64](app.SQL, `
		UPDATE river.river_job SET scheduled_at = now(), state = 'available' WHERE scheduled_at = $1 AND finalized_at IS NULL RETURNING id`, farFuture)
	testkit.Equal(t, "some jobs wait", len(jobs) > 0, true)
	testkit.Eventually(t, "the waiting jobs are done", func() bool {
		return testkit.Value[bool](app.SQL, "SELECT NOT EXISTS (SELECT FROM river.river_job WHERE id = ANY ($1) AND state <> 'completed')", jobs)
	})
}

func deliveries(owner *testkit.Client, webhookID int64) []webhook.Delivery {
	return testkit.Call[webhook.DeliveryPage](owner, fmt.Sprintf("GET /webhooks/%d/deliveries", webhookID), nil).Deliveries
}
