package tracker_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"example.com/laneway/internal/api"
	"example.com/laneway/internal/card"
	"example.com/laneway/internal/outbound"
	"example.com/laneway/internal/server"
	"example.com/laneway/internal/testkit"
	"example.com/laneway/internal/testkit/fakegithub"
	"example.com/laneway/internal/tracker"
	"example.com/laneway/internal/vault"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type (
	JSON  = testkit.JSON
	Issue = fakegithub.Issue
)

// A fixture is a board and a repository. Its instance never syncs by itself: the test runs each sync run.
type fixture struct {
	t      *testing.T
	github *fakegithub.GitHub
	app    *testkit.Instance
	owner  *testkit.Client
	board  testkit.Board
	worker *tracker.Trackers
	config server.Config
}

func newFixture(t *testing.T, options ...testkit.Option) *fixture {
	r := &fixture{t: t, github: fakegithub.Start(t)}
	options = append([]testkit.Option{r.github.Configure, func(c *server.Config) { c.Trackers.CheckEvery = time.Hour }}, options...)
	r.app, r.owner, r.board = testkit.StartWithBoard(t, append(options, func(c *server.Config) { r.config = *c })...)
	r.startWorker()
	return r
}

func (r *fixture) startWorker() {
	db := r.app.DB
	secrets, err := db.SecretsGet(r.t.Context())
	testkit.Check(r.t, err)
	r.worker = tracker.New(db, tracker.Options{
		Settings: r.config.Trackers, Vault: vault.New(secrets.SealingKey, r.config.EncryptionKey, ""),
		Outbound: outbound.NewClient(r.config.Outbound), Log: r.config.Log,
	})
}

// connected gives a fixture whose first sync is done, with cards becoming issues.
func connected(t *testing.T, issues ...Issue) *fixture {
	r := newFixture(t)
	for _, issue := range issues {
		r.github.Add(issue)
	}
	r.connect(JSON{"create_issues": true}).OK()
	r.poll()
	r.github.TakeRequests()
	return r
}

func (r *fixture) route(method, rest string) string {
	return fmt.Sprintf("%s /boards/%d/tracker%s", method, r.board.ID, rest)
}

func (r *fixture) connect(changes JSON) testkit.Reply {
	body := JSON{"repository": fakegithub.Repository, "token": fakegithub.Token, "open_column_id": r.board.Todo, "closed_column_id": r.board.Done}
	maps.Copy(body, changes)
	return r.owner.Do(r.route("PUT", ""), body)
}

func (r *fixture) status() *tracker.Tracker {
	return testkit.Call[tracker.BoardTracker](r.owner, r.route("GET", ""), nil).Tracker
}

func (r *fixture) syncOnce(ctx context.Context) bool {
	r.t.Helper()
	ran, err := r.worker.SyncDue(ctx)
	testkit.Check(r.t, err)
	return ran
}

// settle syncs until none is due.
func (r *fixture) settle() {
	r.t.Helper()
	for range 20 {
		if !r.syncOnce(r.t.Context()) {
			return
		}
	}
	r.t.Fatal("syncing does not come to rest")
}

// wait moves every deadline into the past, as an hour would.
func (r *fixture) wait() {
	r.app.SQL.Exec(`UPDATE trackers SET poll_at = now(), paused_until = '-infinity', leased_until = '-infinity';
		UPDATE issue_links SET create_sent_at = create_sent_at - interval '1 hour' WHERE create_sent_at IS NOT NULL;
		UPDATE issue_links SET retry_at = 'epoch' WHERE retry_at > now();
		UPDATE comment_links SET create_sent_at = create_sent_at - interval '1 hour' WHERE create_sent_at IS NOT NULL;
		UPDATE comment_links SET retry_at = 'epoch' WHERE retry_at > now() AND isfinite(retry_at);
		DELETE FROM token_paces`)
}

func (r *fixture) poll() {
	r.t.Helper()
	r.wait()
	r.settle()
}

func (r *fixture) cardOf(number int) api.CardDetail {
	return r.owner.Card(testkit.Value[int64](r.app.SQL, "SELECT card_id FROM issue_links WHERE issue_number = $1 AND board_id = $2", number, r.board.ID))
}

func (r *fixture) edit(id int64, field, value string) {
	r.owner.Edit(id, JSON{field: value, "version": r.owner.Card(id).Version})
}

func (r *fixture) issueOf(id int64) tracker.CardIssue {
	return testkit.Call[tracker.CardIssue](r.owner, fmt.Sprintf("GET /cards/%d/issue", id), nil)
}

func (r *fixture) labels(id int64) []string {
	return testkit.Column[string](r.app.SQL, "SELECT name FROM card_labels JOIN labels ON id = label_id WHERE card_id = $1 ORDER BY name", id)
}

// clashes lists a card's, as "field: lost < won".
func (r *fixture) clashes(id int64) (found []string) {
	for _, e := range testkit.Call[card.HistoryPage](r.owner, fmt.Sprintf("GET /cards/%d/history", id), nil).Events {
		if field, ok := strings.CutSuffix(e.Field, "_clash"); ok {
			found = append(found, fmt.Sprintf("%s: %s < %s", field, *e.From, *e.To))
		}
	}
	return found
}

func (r *fixture) deliver(secret, event string) testkit.Reply {
	signature := hmac.New(sha256.New, []byte(secret))
	signature.Write([]byte(event))
	return r.app.Anonymous().With("X-Hub-Signature-256", fmt.Sprintf("sha256=%x", signature.Sum(nil))).Do(r.route("POST", "/events"), []byte(event))
}

// comments lists a card's, as "author: body".
func (r *fixture) comments(id int64) []string {
	page := testkit.Call[card.CommentPage](r.owner, fmt.Sprintf("GET /cards/%d/comments", id), nil)
	return api.Map(page.Comments, func(c card.Comment) string { return c.AuthorName + ": " + c.Body })
}

func (r *fixture) comment(id int64, body string) int64 {
	return testkit.Call[card.Comment](r.owner, fmt.Sprintf("POST /cards/%d/comments", id), JSON{"body": body}).ID
}

func (r *fixture) label(id int64, name string) {
	r.owner.Do(fmt.Sprintf("PUT /cards/%d/labels/%d", id, r.owner.NewLabel(r.board, name)), nil).OK()
}

func (r *fixture) rev() int64 {
	return testkit.Value[int64](r.app.SQL, "SELECT rev FROM boards WHERE id = $1", r.board.ID)
}

// on gives the same fixture for another board.
func (r *fixture) on(board testkit.Board) *fixture {
	other := *r
	other.board = board
	return &other
}

func (r *fixture) count(table string) int {
	return testkit.Value[int](r.app.SQL, "SELECT count(*) FROM "+table)
}

// expectRest checks that a further round makes one conditional request, and writes nothing on either side.
func (r *fixture) expectRest() {
	r.t.Helper()
	r.expectRestWith(r.github.TakeRequests, "GET 304")
}

func (r *fixture) expectRestWith(takeRequests func() []string, want ...string) {
	r.t.Helper()
	r.settle()
	r.poll() // to see our own last writes in the list
	takeRequests()
	const everything = "SELECT concat((SELECT sum(rev) FROM boards), ' ', (SELECT sum(xmin::text::bigint) FROM issue_links))"
	before := testkit.Value[string](r.app.SQL, everything)
	r.poll()
	testkit.Equal(r.t, "requests at rest", takeRequests(), want)
	testkit.Equal(r.t, "the board at rest", testkit.Value[string](r.app.SQL, everything), before)
}
